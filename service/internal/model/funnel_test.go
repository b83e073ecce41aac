package model_test

import (
	"fmt"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
	"rollcall/service/query"
)

func init() {
	analyses = append(analyses, (*world).checkFunnel)
	metrics = append(metrics, (*shop).checkFunnelOfValues)
}

func (w *world) checkFunnel(t *rapid.T) {
	w.compareFunnel(t, func(i int) query.Expr {
		if i > 0 {
			return w.laterStep(t, evenly(t, "depth", 2))
		}
		return w.query(t, evenly(t, "depth", 2))
	})
}

// checkFunnelOfValues has steps on one event that each want one value of a property.
func (w *shop) checkFunnelOfValues(t *rapid.T) {
	event := pick(t, "event", w.counting()...)
	w.compareFunnel(t, func(int) query.Expr {
		values := w.PropertyValues(event, propertyNames[0], period.Calendar())
		if len(values) == 0 {
			return query.Name{Name: event}
		}
		value := query.Value{Text: values[evenly(t, "value", len(values))]}
		return query.Filtered{Event: event, Condition: query.Match{Dimension: propertyNames[0], Values: []query.Value{value}}}
	})
}

func (w *world) compareFunnel(t *rapid.T, drawStep func(i int) query.Expr) {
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
		step := drawStep(i)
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
