package data

import (
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/views/analysis"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

// KeyFamilyPage is the largest keys of one family.
type KeyFamilyPage struct {
	analysis.Question
	Asked service.MemoryRequest
	Group service.KeyGroup
	Keys  []service.KeyUse
	Notes []string
}

func keyFamilyURL(l layout.Links, asked service.MemoryRequest, server, pattern string) string {
	if l.TotalsOnly {
		return ""
	}
	params := service.Params(&asked)
	params.Set("server", server)
	params.Set("pattern", pattern)
	return l.To(paths.KeyFamily, params)
}

func timeToLive(seconds *int64) string {
	switch {
	case seconds == nil:
		return ui.Count(nil)
	case *seconds < 0:
		return "None"
	}
	return humanize.RelTime(time.Unix(0, 0), time.Unix(max(1, *seconds), 0), "left", "")
}

// bandHeight is the height of a bar in a key's picture, up to 20. It starts at 4, so that one member can be seen.
func bandHeight(key service.KeyUse, band int) int64 {
	return 4 + 16*key.Bands[band]/slices.Max(key.Bands)
}

func bandTitle(key service.KeyUse, band int) string {
	first := int64(band) * key.BandWidth
	return fmt.Sprintf("%s from offset %s to %s", message.Count(key.Bands[band], "member").String(), ui.Count(&first), ui.Count(new(first+key.BandWidth-1)))
}
