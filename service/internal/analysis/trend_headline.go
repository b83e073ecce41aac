package analysis

import (
	"slices"

	"rollcall/service/internal/compile"
	"rollcall/service/period"
)

// askFinishedPart asks for the finished days of a week or month that is under way, and for as many of the
// period that it is compared with. It returns nil if the range has no such period.
func (t trend) askFinishedPart(s *askedSeries) *Headline {
	for i, earlier := range t.before {
		if current, previous, cut := s.comparer.finishedParts(t.slots[i].days, earlier.days); cut {
			h, expr := new(Headline), t.exprOf(s)
			t.askSlot(&h.Current, s, expr, t.slots[i].over(current))
			t.askSlot(&h.Comparable, s, expr, earlier.over(previous))
			return h
		}
	}
	return nil
}

// over is the same period, cut down to some of its days.
func (s slot) over(days period.Range) slot {
	return slot{label: s.label, days: days, frame: compile.Days(days)}
}

// settleHeadline compares point i of a series that has been answered. Until then,
// the series's Headline is what askFinishedPart returned.
func (t trend) settleHeadline(series *Series, i int, c comparer, outcome *Outcome) {
	h := series.Headline
	if h == nil || h.Current.Period != series.Points[i].Period {
		h = &Headline{Current: series.Points[i], Comparable: series.Previous[i]}
	}
	h.Unit, h.Previous, series.Headline = t.unit, series.Previous[i], h
	var window period.Day
	if t.measure != Users {
		window = t.measure.window() - 1
	}
	c.settle(h, window, outcome)
	if c.framed && series.Previous[0].Days.From-window < c.logged.From {
		outcome.noteOnce(c.explain(UnlikeBeforeData))
	}
}

// latest is the index of the last point that is final, else of the last whose days are over, else of the last that has a number.
func (c comparer) latest(points []Point) int {
	counted := func(p Point) bool { return p.Count != nil || p.Value.Known() }
	final := func(p Point) bool { return counted(p) && c.final(p) }
	over := func(p Point) bool { return counted(p) && p.Days.To < c.question.Today() }
	// The zeros before a young event's first day are complete, but say less than its unfinished period.
	first := max(0, slices.IndexFunc(points, func(p Point) bool { return OrZero(p.Count) > 0 || p.Value.Known() && p.Value.String() != "0" }))
	for _, leads := range []func(Point) bool{final, over, counted} {
		for i, point := range slices.Backward(points[first:]) {
			if leads(point) {
				return first + i
			}
		}
	}
	return len(points) - 1
}
