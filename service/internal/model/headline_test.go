package model_test

import (
	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
)

// compareHeadline checks the users of both sides of a headline, and its change.
func (w *world) compareHeadline(t *rapid.T, h service.Headline, q model.Meaning, s scope) {
	t.Helper()
	w.over(q, s, model.Days(h.Current.Days)).compareNumber(t, "the headline's users", h.Current.Number)
	w.over(q, s, model.Days(h.Comparable.Days)).compareNumber(t, "the headline's earlier users", h.Comparable.Number)
	w.compareChange(t, h)
}

// compareChange wants a change only between finished spans of one length, and a reason that fits where there is none.
func (w *world) compareChange(t *rapid.T, h service.Headline) {
	t.Helper()
	now, before := h.Current, h.Comparable
	wholeMonths := now.Days == period.Monthly.Of(now.Days.From) && before.Days == period.Monthly.Of(before.Days.From)
	sameLength := now.Days.Len() == before.Days.Len() || wholeMonths
	complete := now.State == service.Complete && before.State == service.Complete
	fits := h.Change == nil
	switch h.Unlike {
	case "":
		fits = sameLength && now.Count != nil && before.Count != nil && (complete || now.Days.To < w.Today())
		var ratio *float64
		if h.Change != nil {
			ratio = new(*h.Change + 1)
		}
		compareRate(t, "one more than the change", ratio, now.Count, before.Count)
	case service.UnlikeUnfinished:
		fits = fits && !complete && now.Days.To >= w.Today()
	case service.UnlikeAfterData:
		fits = fits && !complete && now.Days.To < w.Today()
	case service.UnlikeIncomplete:
		fits = fits && !complete
	case service.UnlikeLengths:
		fits = fits && !sameLength
	case service.UnlikeTimeless:
		fits = fits && orZero(now.Count) == orZero(before.Count)
	case service.UnlikeBeforeData:
	}
	if !fits {
		t.Fatalf("%+v against %+v has the change %s and the reason %q", now, before, show(h.Change), h.Unlike)
	}
}
