package model_test

import (
	"slices"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
)

func init() { analyses = append(analyses, (*world).checkTrend) }

// reach is the most days that a drawn range has, by unit.
var reach = map[period.Unit]int{period.Hourly: 2, period.Daily: 9, period.Weekly: 16, period.Monthly: 33}

func (w *world) checkTrend(t *rapid.T) {
	unit := pick(t, "unit", period.Daily, period.Hourly, period.Weekly, period.Monthly)
	s := w.scope(t, unit, reach[unit])
	request := service.TrendRequest{Unit: string(unit), Scope: s.Scope}
	labels, frames := w.frames(s.days, unit)
	want := make([][]number, 1+evenly(t, "series", 2))
	for i := range want {
		q := w.dated(t, min(2, w.depth()))
		request.Queries = append(request.Queries, q.String())
		meaning := w.Mean(q)
		for _, f := range frames {
			want[i] = append(want[i], w.over(meaning, s, f))
		}
	}
	got, err := w.service.Trend(t.Context(), request)
	if !answered(t, request, err, slices.Concat(want...)...) {
		return
	}
	compareLength(t, "series", len(got.Series), len(want))
	for i, series := range got.Series {
		compareLength(t, "points", len(series.Points), len(frames))
		for j, point := range series.Points {
			want[i][j].comparePoint(t, labels[j], point)
		}
	}
	compareOutcome(t, got.Outcome, s)
}

func (w *world) frames(days period.Range, unit period.Unit) (labels []string, frames []model.Frame) {
	for _, each := range unit.Split(days) {
		if unit != period.Hourly {
			labels, frames = append(labels, unit.Label(each.From)), append(frames, model.Days(each))
			continue
		}
		for _, hour := range each.From.Hours(w.Now.Location()) {
			labels, frames = append(labels, hour.String()), append(frames, model.Hour(hour))
		}
	}
	return labels, frames
}
