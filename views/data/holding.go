package data

import (
	"strings"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// usersCaption says which users a name's number counts.
func usersCaption(h service.Holding) string {
	switch {
	case h.Kind == service.DimensionKind:
		return "with a value"
	case h.Last != nil:
		return "on " + ui.Day(*h.Last)
	}
	return ""
}

// extent says how many days an event has, and which, or how many values a dimension has.
func extent(h service.Holding) (amount, dates string) {
	switch {
	case h.Pattern != "" && h.Users.State == service.Missing && h.Days+h.Values == 0:
		return ui.Count(nil), "" // its keys cannot be read
	case h.Kind == service.DimensionKind:
		return message.Count(h.Values, "value").String(), ""
	case h.Kind == service.TagKind:
		return "", ""
	case h.Last == nil:
		return "No days", ""
	}
	return message.Count(h.Days, "day").String(), ui.Days(period.Range{From: *h.First, To: *h.Last})
}

// storedSize is a dash for a name that is only attached, whose keys take no room in the store.
func storedSize(h service.Holding) string {
	if h.Pattern != "" && h.Bytes == 0 {
		return ui.Bytes(nil)
	}
	return ui.Bytes(&h.Bytes)
}

// lifetime says how long a name is kept and, for a tag, when it expires.
func lifetime(f layout.Frame, h service.Holding) (keep, deadline string) {
	keep = h.Keep
	if days, ok := strings.CutSuffix(keep, "d"); ok && days == "1" {
		keep = "1 day"
	} else if ok {
		keep = days + " days"
	}
	switch {
	case h.Pattern != "" && h.Bytes == 0:
		return "Not stored", ""
	case h.Expires == nil:
		return keep, ""
	case h.Expires.After(f.Now):
		return keep, "until " + h.Expires.Format("2 Jan 2006 15:04")
	}
	return keep, "expired " + h.Expires.Format("2 Jan 2006 15:04")
}
