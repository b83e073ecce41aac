package data

import (
	"slices"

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
	Notes []message.Message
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

func timeToLive(seconds *int64) message.Message {
	switch {
	case seconds == nil:
		return message.Text(ui.Count(nil))
	case *seconds < 0:
		return message.Sense("TTL", "None")
	}
	return message.Sense("TTL", "%s left", roughTime(max(1, *seconds)))
}

// roughTime is some seconds in the largest unit that they fill. Only years are rounded up, and only to two.
func roughTime(seconds int64) message.Message {
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	const week, month, year = 7 * day, 30 * day, 360 * day
	switch {
	case seconds < minute:
		return message.Count(seconds, "second")
	case seconds < hour:
		return message.Count(seconds/minute, "minute")
	case seconds < day:
		return message.Count(seconds/hour, "hour")
	case seconds < week:
		return message.Count(seconds/day, "day")
	case seconds < month:
		return message.Count(seconds/week, "week")
	case seconds < year:
		return message.Count(seconds/month, "month")
	case seconds < 18*month:
		return message.Count(1, "year")
	case seconds < 37*year:
		return message.Count(max(2, seconds/year), "year")
	}
	return message.New("a long while")
}

// bandHeight is the height of a bar in a key's picture, up to 20. It starts at 4, so that one member can be seen.
func bandHeight(key service.KeyUse, band int) int64 {
	return 4 + 16*key.Bands[band]/slices.Max(key.Bands)
}

func bandTitle(key service.KeyUse, band int) message.Message {
	first := int64(band) * key.BandWidth
	return message.New("%s from offset %s to %s", message.Count(key.Bands[band], "member"), ui.Count(&first), ui.Count(new(first+key.BandWidth-1)))
}
