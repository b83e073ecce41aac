package model_test

import (
	"fmt"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
	"rollcall/service/query"
)

func init() { analyses = append(analyses, (*world).checkFunnel) }

func (w *world) checkFunnel(t *rapid.T) {
	s, window := w.scope(t, period.Daily, 10), pick(t, "window", 1, 0, 2, 3, 14)
	request := service.FunnelRequest{Scope: s.Scope}
	if window != 14 {
		request.Window = fmt.Sprint(window)
	}
	var (
		steps []query.Expr
		want  []number
		first model.Basis
		frame = model.Days(s.days)
	)
	for i := range 2 + evenly(t, "steps", 3) {
		step := w.query(t, evenly(t, "depth", 2))
		steps, request.Steps = append(steps, step), append(request.Steps, step.String())
		chain := w.Mean(query.Funnel{Steps: steps, Window: window})
		if i == 0 {
			first = chain.Rests(frame)
		}
		want = append(want, w.over(chain, s, frame))
		want[i].states = chain.Rests(frame).With(s.where.Rests(frame)).Allowed(first)
	}
	got, err := w.service.Funnel(t.Context(), request)
	if !answered(t, request, err, want...) {
		return
	}
	compareLength(t, "steps", len(got.Steps), len(want))
	for i, step := range got.Steps {
		want[i].compareNumber(t, step.Query, step.Number)
		compareRate(t, step.Query, step.Rate, step.Count, got.Steps[0].Count)
		compareRate(t, step.Query, step.StepRate, step.Count, got.Steps[max(0, i-1)].Count)
		if i > 0 {
			states := want[i].states | want[i-1].states&^model.Known
			number{count: want[i-1].count - want[i].count, states: states}.compareNumber(t, "the drop", *step.Dropped)
		}
	}
	w.conclude(t, got, s)
}
