package model_test

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
	"rollcall/service/query"
)

func init() {
	analyses = append(analyses, (*world).checkFunnel)
	metrics = append(metrics, (*shop).checkFunnelOfValues, (*shop).checkSplitFunnel)
}

func (w *world) checkFunnel(t *rapid.T) {
	by, groups := "", func(scope) map[string]group { return nil }
	if rarely(t, "by", 3) {
		by, groups = "city", func(s scope) map[string]group { return (&shop{world: w}).groups("city", s) }
	}
	w.compareFunnel(t, by, groups, func(i int) query.Expr {
		if i > 0 {
			return w.laterStep(t, evenly(t, "depth", 2))
		}
		return w.query(t, evenly(t, "depth", 2))
	})
}

// checkFunnelOfValues has steps on one event that each want one value of a property.
func (w *shop) checkFunnelOfValues(t *rapid.T) {
	event := pick(t, "event", w.counting()...)
	w.compareFunnel(t, "", nil, func(int) query.Expr {
		values := w.PropertyValues(event, propertyNames[0], period.Calendar())
		if len(values) == 0 {
			return query.Name{Name: event}
		}
		value := query.Value{Text: values[evenly(t, "value", len(values))]}
		return query.Filtered{Event: event, Condition: query.Match{Dimension: propertyNames[0], Values: []query.Value{value}}}
	})
}

// checkSplitFunnel mostly splits by a property of the first step. The later ones need not have it.
func (w *shop) checkSplitFunnel(t *rapid.T) {
	event := pick(t, "event", w.counting()...)
	by := w.by(t, event)
	w.compareFunnel(t, by, func(s scope) map[string]group { return w.groups(by, s) }, func(i int) query.Expr {
		if i > 0 && rapid.Bool().Draw(t, "another event") {
			return query.Name{Name: pick(t, "later", events...)}
		}
		return w.ofOneEvent(t, event)
	})
}

func (w *world) compareFunnel(t *rapid.T, by string, groupsOf func(scope) map[string]group, drawStep func(i int) query.Expr) {
	s, window := w.scope(t, period.Daily, 10), pick(t, "window", 1, 0, 2, 3, 14)
	request := service.FunnelRequest{Split: service.Split{By: by}, Scope: s.Scope}
	if window != 14 {
		request.Window = fmt.Sprint(window)
	}
	var steps []query.Expr
	for i := range 2 + evenly(t, "steps", 3) {
		step := drawStep(i)
		steps, request.Steps = append(steps, step), append(request.Steps, step.String())
	}
	whole, groups := w.funnel(steps, window, s), map[string][]number{}
	if by != "" {
		for value, g := range groupsOf(s) {
			groups[value] = w.funnel(append([]query.Expr{g.query(steps[0])}, steps[1:]...), window, g.scope)
		}
	}
	got, err := w.service.Funnel(t.Context(), request)
	if !answered(t, request, err, slices.Concat(whole, groups[""])...) {
		return
	}
	compareSteps(t, "the whole", got.Steps, whole)
	for i, g := range got.Groups {
		compareSteps(t, "the group "+orZero(g.Value), g.Steps, groups[orZero(g.Value)])
		delete(groups, orZero(g.Value))
		if size := orZero(g.Steps[0].Count); size == 0 || i > 0 && size > *got.Groups[i-1].Steps[0].Count {
			t.Fatalf("the group %q of %d users comes at %d", orZero(g.Value), size, i)
		}
	}
	for value, left := range groups {
		if _, threshold := steps[0].(query.Threshold); !threshold && left[0].shown() { // those who did nothing pass some thresholds
			t.Fatalf("there is no group for the %d users of %q", left[0].count, value)
		}
	}
	w.conclude(t, got, s)
}

// funnel is the users who reach each step.
func (w *world) funnel(steps []query.Expr, window int, s scope) (want []number) {
	var first model.Basis
	frame := model.Days(s.days)
	for i := range steps {
		chain := w.Mean(query.Funnel{Steps: steps[:i+1], Window: window})
		if i == 0 {
			first = chain.Rests(frame)
		}
		want = append(want, w.over(chain, s, frame))
		want[i].states = chain.Rests(frame).With(s.where.Rests(frame)).Allowed(first)
	}
	return want
}

func compareSteps(t *rapid.T, whose string, got []service.FunnelStep, want []number) {
	compareLength(t, "steps of "+whose, len(got), len(want))
	for i, step := range got {
		what := step.Query + " of " + whose
		want[i].compareNumber(t, what, step.Number)
		compareRate(t, what, step.Rate, step.Count, got[0].Count)
		compareRate(t, what, step.StepRate, step.Count, got[max(0, i-1)].Count)
		if i > 0 {
			states := want[i].states | want[i-1].states&^model.Known
			number{count: want[i-1].count - want[i].count, states: states}.compareNumber(t, "the drop before "+what, *step.Dropped)
		}
	}
}
