package model_test

import (
	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
)

func init() { analyses = append(analyses, (*world).checkOverviewCompared) }

// drawComparison draws a value of compare, and finds the earlier period for each of a range's by walking the calendar.
func drawComparison(t *rapid.T, days period.Range, unit period.Unit) (compare string, earlier []period.Range) {
	periods := unit.Split(days)
	compare = pick(t, "against", "previous", "year", "day", "day", "week")
	if compare == "week" && unit == period.Monthly {
		compare = "previous"
	}
	next := periods[0]
	switch compare {
	case "day":
		first := days.From - 1 - period.Day(evenly(t, "days before", 12))
		compare, next = first.String(), unit.Of(first)
	case "previous":
		for range periods {
			next = unit.Of(next.From - 1)
		}
	}
	for _, each := range periods {
		switch year, month, day := each.From.UTC().Date(); {
		case compare == "week":
			next = unit.Of(each.From - 7)
		case compare == "year" && unit == period.Weekly:
			next = unit.Of(each.From - 364)
		case compare == "year" && month == 2 && day == 29:
			next = unit.Of(period.Date(year-1, 2, 28))
		case compare == "year":
			next = unit.Of(period.Date(year-1, month, day))
		}
		earlier, next = append(earlier, next), unit.Of(next.To+1)
	}
	return compare, earlier
}

// compareEarlier wants a result to name the span of some periods, or nothing if there are none.
func compareEarlier(t *rapid.T, got *service.Comparison, want []period.Range) {
	t.Helper()
	if got == nil && want == nil {
		return
	}
	if got == nil || want == nil || got.Days != (period.Range{From: want[0].From, To: want[len(want)-1].To}) {
		t.Fatalf("the result is compared with %s, want %v", show(got), want)
	}
}

func (w *world) checkOverviewCompared(t *rapid.T) {
	q, s := w.dated(t, min(2, w.depth())), w.scope(t, period.Daily, 5)
	compare, earlier := drawComparison(t, s.days, period.Daily)
	meaning := w.Mean(q)
	request := service.OverviewRequest{Query: q.String(), Compare: compare, Scope: s.Scope}
	got, err := w.service.Overview(t.Context(), request)
	if !answered(t, request, err, w.over(meaning, s, model.Days(period.Daily.Of(s.days.To)))) {
		return
	}
	compareEarlier(t, got.Compared, earlier)
	compareLength(t, "earlier points", len(got.Previous), len(earlier))
	for i, day := range earlier {
		w.over(meaning, s, model.Days(day)).comparePoint(t, day.String(), got.Previous[i])
	}
	if last := got.Headlines[0].Comparable.Days; compare != "previous" && last != earlier[len(earlier)-1] {
		t.Fatalf("the last day is set against %s, and its point against %s", last, earlier[len(earlier)-1])
	}
	for _, h := range append(append(got.Headlines, got.Finished...), *got.Headline) {
		w.compareHeadline(t, h, meaning, s)
	}
	w.conclude(t, got, s)
}
