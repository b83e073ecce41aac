package analysis

import (
	"math/big"

	"rollcall/internal/dates"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// sizeOf is the value of a number that has a metric, and else its count. It is nil if that is not known.
func sizeOf(n service.Number) *big.Rat {
	if !n.Value.IsZero() || n.Count == nil {
		return n.Value.Rat()
	}
	return big.NewRat(*n.Count, 1)
}

// barLength is a size for drawing and ordering, where an unknown one takes no room.
func barLength(n service.Number) (length float64) {
	if size := sizeOf(n); size != nil {
		length, _ = size.Float64()
	}
	return length
}

// sizeWords writes what sizeOf gives.
func sizeWords(d ui.Digits, n service.Number) message.Message {
	if n.Value.IsZero() {
		return countText(n)
	}
	return d.Words(n.Value)
}

// whyUnknown is the sentence that stands for a metric's value where there is none.
func whyUnknown(n service.Number) message.Message {
	switch n.State {
	case service.Future:
		return message.New("There is no data for these days yet. Choose earlier ones.")
	case service.Missing:
		return message.New("The data for these days has expired, is lost or was not kept. Choose other days.")
	default:
		return message.New("There is no value, since the metric divides by zero.")
	}
}

// usersLink is "12 users" for a slot of a sentence.
func usersLink(l layout.Links, n service.Number) message.Message {
	return numberLink(l, n, ui.Strong(ui.Users(n.Count)))
}

// numberLink is words that open the users of a number.
func numberLink(l layout.Links, n service.Number, words message.Message) message.Message {
	if href := l.UsersURL(n); href != "" {
		return ui.Linked(href, words)
	}
	return ui.Element("span", "", words)
}

func countText(n service.Number) message.Message { return message.Text(ui.Count(n.Count)) }

// daysWords is some days as a sentence says them.
func daysWords(days period.Range) message.Message {
	if days.Len() == 1 {
		return message.Sense("when", "on %s", dates.Day(days.To))
	}
	return message.Sense("when", "in %s", dates.Days(days))
}

// wholeRangeWords names some days of which only a part is compared.
func wholeRangeWords(days period.Range) message.Message {
	return message.Sense("days", "All of %s", dates.Days(days))
}

// withRange adds a result's range to a whole clause or noun phrase. If the numbers are about other days too,
// it leaves them all to the line over the answer.
func withRange(clause message.Message, o service.Outcome) message.Message {
	if len(o.Counted) > 0 {
		return clause
	}
	return message.Sense("clause and when", "%s %s", clause, daysWords(period.Range{From: o.From, To: o.To}))
}

func firstFew[T any](all []T, most int) []T { return all[:min(most, len(all))] }
