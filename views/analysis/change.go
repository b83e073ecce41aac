package analysis

import (
	"math"

	"rollcall/service"
	"rollcall/views/ui"
)

// change writes +4.2%. It is coloured as good or bad only when both sides are
// complete: an unfinished today nearly always trails.
func change(by float64, now, before service.State) (text, class string) {
	size := ui.Rate(new(math.Abs(by)))
	switch {
	case by > 0:
		text, class = "+"+size, "up"
	case by < 0:
		text, class = "−"+size, "down"
	default:
		text = "No change"
	}
	if now != service.Complete || before != service.Complete {
		class = ""
	}
	return text, class
}

// percentChange writes the change between two numbers as change does. It is empty for a change
// from zero, and if either number is not known.
func percentChange(before, after service.Number) (text, class string) {
	if barLength(before) == 0 || after.Count == nil {
		return "", ""
	}
	return change(barLength(after)/barLength(before)-1, after.State, before.State)
}

// countChange is how many users a number has more than an earlier one, or 0 if either is unknown.
func countChange(before, after service.Number) int64 {
	if before.Count == nil || after.Count == nil {
		return 0
	}
	return *after.Count - *before.Count
}

// difference says how many users a number has more or fewer than another.
func difference(before, after service.Number) string {
	switch {
	case before.Count == nil || after.Count == nil:
		return ""
	case *after.Count < *before.Count:
		return ui.Count(new(*before.Count-*after.Count)) + " fewer"
	case *after.Count > *before.Count:
		return ui.Count(new(*after.Count-*before.Count)) + " more"
	default:
		return "no change"
	}
}
