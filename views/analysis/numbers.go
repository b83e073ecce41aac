package analysis

import (
	"rollcall/internal/dates"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// barLength is a count for drawing and ordering, where an unknown one takes no room.
func barLength(n service.Number) float64 {
	if n.Count == nil {
		return 0
	}
	return float64(*n.Count)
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
