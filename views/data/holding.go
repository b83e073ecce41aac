package data

import (
	"strings"

	"rollcall/internal/dates"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

var usersHeading = message.Sense("how many", "Users")

// usersCaption says which users a name's number counts.
func usersCaption(h service.Holding) message.Message {
	switch {
	case h.Kind == service.DimensionKind:
		return message.New("with a value")
	case h.Last != nil:
		return message.Sense("users of a day", "on %s", dates.Day(*h.Last))
	}
	return message.Message{}
}

// extent says how many days an event has, and which, or how many values a dimension has.
func extent(h service.Holding) (amount, days message.Message) {
	switch {
	case h.Pattern != "" && h.Users.State == service.Missing && h.Days+h.Values == 0:
		return message.Text(ui.Count(nil)), days // its keys cannot be read
	case h.Kind == service.DimensionKind:
		return message.Count(h.Values, "value"), days
	case h.Kind == service.TagKind:
		return amount, days
	case h.Last == nil:
		return message.New("No days"), days
	}
	return message.Count(h.Days, "day"), dates.Days(period.Range{From: *h.First, To: *h.Last})
}

// storedSize is a dash for a name that is only attached, whose keys take no room in the store.
func storedSize(h service.Holding) string {
	if h.Pattern != "" && h.Bytes == 0 {
		return ui.Bytes(nil)
	}
	return ui.Bytes(&h.Bytes)
}

// sizeCaption says what a name's size is made of.
func sizeCaption(h service.Holding) message.Message {
	if h.TotalsBytes == 0 {
		return message.New("of stored bitmaps")
	}
	return message.New("%s of it times, amounts and properties", ui.Bytes(&h.TotalsBytes))
}

// lifetime says how long a name is kept and, for a tag, when it expires.
func lifetime(f layout.Frame, h service.Holding) (keep, deadline message.Message) {
	keep = service.KeepWords(h.Keep)
	if days, ok := strings.CutSuffix(h.Keep, "d"); ok && days == "1" {
		keep = message.Count(1, "day")
	} else if ok {
		keep = message.Sense("lifetime", "%s days", days)
	}
	switch {
	case h.Pattern != "" && h.Bytes == 0:
		return message.New("Not stored"), deadline
	case h.Expires == nil:
		return keep, deadline
	case h.Expires.After(f.Now):
		return keep, message.Sense("deadline", "until %s", dates.Minute(*h.Expires))
	}
	return keep, message.Sense("deadline", "expired %s", dates.Minute(*h.Expires))
}
