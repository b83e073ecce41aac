package views

import (
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"rollcall/service"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

// KeyFamilyPage is the largest keys of one family.
type KeyFamilyPage struct {
	Question
	Asked service.MemoryRequest
	Group service.KeyGroup
	Keys  []service.KeyUse
	Notes []string
}

// CalculatorPage compares the ways to store an event.
type CalculatorPage struct {
	Question
	Asked  service.CalculatorRequest
	Result *service.CalculatorResult
}

func (l Links) memoryTabs(current string) []preset {
	return []preset{
		{"Audit", l.To(paths.Memory, nil), current == paths.Memory},
		{"Calculator", l.To(paths.Calculator, nil), current == paths.Calculator},
	}
}

func (l Links) keyFamily(asked service.MemoryRequest, server, pattern string) string {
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

func perDay(bytes *int64) string {
	if bytes != nil && *bytes > 0 {
		return "+" + ui.Bytes(bytes)
	}
	return ui.Bytes(bytes)
}

// bandHeight is from 0 to 20. One member is enough to be seen.
func bandHeight(key service.KeyUse, band int) int64 {
	return 4 + 16*key.Bands[band]/slices.Max(key.Bands)
}

func bandTitle(key service.KeyUse, band int) string {
	first := int64(band) * key.BandWidth
	return fmt.Sprintf("%s from offset %s to %s", ui.Plural(key.Bands[band], "member"), ui.Count(&first), ui.Count(new(first+key.BandWidth-1)))
}

func largestLayout(layouts []service.Layout) (most float64) {
	for _, layout := range layouts {
		if layout.Bytes != nil {
			most = max(most, float64(*layout.Bytes))
		}
	}
	return most
}
