package model_test

import (
	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
)

func init() { analyses = append(analyses, (*world).checkOverview) }

func (w *world) checkOverview(t *rapid.T) {
	q, s := w.dated(t, min(2, w.depth())), w.scope(t, period.Daily, 5)
	meaning := w.Mean(q)
	var (
		labels []string
		want   []number
	)
	expect := func(unit period.Unit, days period.Range) {
		labels, want = append(labels, unit.Label(days.From)), append(want, w.over(meaning, s, model.Days(days)))
	}
	for _, day := range period.Daily.Split(s.days) {
		expect(period.Daily, day)
	}
	for _, unit := range units {
		whole := unit.Of(s.days.To)
		previous := unit.Of(whole.From - 1)
		expect(unit, period.Range{From: whole.From, To: s.days.To})
		expect(unit, previous)
		if s.days.To < whole.To {
			previous.To = min(previous.To, previous.From+s.days.To-whole.From)
		}
		expect(unit, previous)
	}
	users := w.over(meaning, s, model.Days(s.days))
	request := service.OverviewRequest{Query: q.String(), Scope: s.Scope}
	got, err := w.service.Overview(t.Context(), request)
	if !answered(t, request, err, append(want, users)...) {
		return
	}
	points := got.Points
	for _, h := range got.Headlines {
		points = append(points, h.Current, h.Previous, h.Comparable)
		w.compareChange(t, h)
	}
	for _, h := range got.Finished {
		if last := h.Current.Days.To; last >= w.Today() || last > s.days.To || h.Current.Days.From != h.Unit.Of(last).From {
			t.Fatalf("the finished %s is %s", h.Unit, h.Current.Days)
		}
		w.compareHeadline(t, h, meaning, s)
	}
	compareLength(t, "points", len(points), len(want))
	for i, point := range points {
		want[i].comparePoint(t, labels[i], point)
	}
	users.compare(t, "the whole range", got.Users.Count, got.Users.State)
	w.conclude(t, got, s)
}
