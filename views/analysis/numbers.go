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

// rangeWords is a result's days as a sentence says them.
func rangeWords(o service.Outcome) string {
	if o.From == o.To {
		return "on " + ui.Day(o.To)
	}
	return "in " + ui.Days(period.Range{From: o.From, To: o.To})
}

func firstFew[T any](all []T, most int) []T { return all[:min(most, len(all))] }
