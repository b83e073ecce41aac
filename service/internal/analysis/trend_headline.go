package analysis

import (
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
	window := t.measure.lookBack()
	c.settle(h, window, outcome)
	if c.framed && series.Previous[0].Days.From-window < c.logged.From {
		outcome.noteOnce(c.explain(UnlikeBeforeData))
	}
}
