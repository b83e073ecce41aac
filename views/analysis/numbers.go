package analysis

import (
	"rollcall/service"
	"rollcall/service/period"
	"rollcall/views/ui"
)

// barLength is a count for drawing and ordering, where an unknown one takes no room.
func barLength(n service.Number) float64 {
	if n.Count == nil {
		return 0
	}
	return float64(*n.Count)
}

// daysWords is some days as a sentence says them.
func daysWords(days period.Range) string {
	if days.Len() == 1 {
		return "on " + ui.Day(days.To)
	}
	return "in " + ui.Days(days)
}

// withRange ends a clause with a result's range. If the numbers are about other days too, it leaves
// them all to the line over the answer.
func withRange(clause string, o service.Outcome) string {
	if len(o.Counted) > 0 {
		return clause
	}
	return clause + " " + daysWords(period.Range{From: o.From, To: o.To})
}

func firstFew[T any](all []T, most int) []T { return all[:min(most, len(all))] }
