package model_test

import (
	"math/big"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/internal/model"
	"rollcall/service/period"
	"rollcall/service/query"
)

func init() { metrics = append(metrics, (*shop).checkMetric) }

// metric draws one whose first term is no constant. who draws the query of a users().
func (w *shop) metric(t *rapid.T, depth int, event string, who func() query.Expr) query.Metric {
	switch form := evenly(t, "metric", 8); {
	case depth > 0 && form >= 5:
		var right query.Metric = query.Constant{Value: amount.Millionths(pick[int64](t, "constant", 1e8, 0, 1, 3e6))}
		if !rarely(t, "by a constant", 4) {
			right = w.metric(t, depth-1, event, who)
		}
		operation := pick(t, "operation", query.Over, query.Plus, query.Minus, query.Times)
		return query.Arithmetic{Operation: operation, Left: w.metric(t, depth-1, event, who), Right: right}
	case depth > 0 && form == 4:
		return query.Negative{X: w.metric(t, depth-1, event, who)}
	case form == 3:
		return query.Users{X: who()}
	}
	measure := w.measure(t, event)
	if rarely(t, "own period", 6) {
		measure.X = w.during(t, measure.X)
	}
	return measure
}

// figure is what the model expects of a metric.
type figure struct {
	value   *big.Rat
	states  model.States
	refused bool
}

func (w *world) figure(metric query.Metric, s scope, f model.Frame) figure {
	found, where := w.Evaluate(metric, f, func(user string) bool { return s.where.Holds(user, f) }), s.where.Rests(f)
	return figure{found.Value, found.Allowed(where), found.Basis().With(where).Refused}
}

// shown reports whether a figure has something to show, so that its row or series may not be left out.
func (want figure) shown() bool {
	return want.value != nil && want.value.Sign() != 0 && want.states&^model.Known == 0
}

func (want figure) compare(t *rapid.T, what string, got service.Value, state service.State) {
	t.Helper()
	if states[state]&want.states == 0 {
		t.Fatalf("%s is %s, want one of %04b (future, missing, partial, complete)", what, state, want.states)
	}
	if states[state]&model.Known == 0 {
		want.value = nil
	}
	compareValue(t, what, got, want.value)
}

// compareValue wants exactly the digits of a decimal that ends, and 18 of one that does not.
func compareValue(t *rapid.T, what string, got service.Value, want *big.Rat) {
	t.Helper()
	if want == nil {
		if got.Known() {
			t.Fatalf("%s is %s, want null", what, got)
		}
		return
	}
	places, ends := want.FloatPrec()
	fits := got.String() == want.FloatString(places)
	if !ends && got.Known() {
		off := new(big.Rat).Sub(new(big.Rat).Quo(got.Rat(), want), big.NewRat(1, 1))
		fits = off.Abs(off).Cmp(big.NewRat(1, 1e18)) < 0
	}
	if !fits {
		t.Fatalf("%s is %q, want %s", what, got, want.FloatString(max(places, 12)))
	}
}

func quotient(sum *big.Rat, users int64) *big.Rat {
	if users == 0 {
		return nil
	}
	return new(big.Rat).Quo(sum, big.NewRat(users, 1))
}

func (w *shop) checkMetric(t *rapid.T) {
	metric := w.metric(t, 2, pick(t, "event", w.counting()...), func() query.Expr { return w.query(t, 1) })
	if rarely(t, "formula", 4) {
		// It is removed at once, or it would keep its events from being deleted.
		if err := w.service.SaveFormula(t.Context(), service.Formula{Name: "a-b", Metric: metric.String()}); err == nil {
			defer func() { must(t, w.service.Delete(t.Context(), "a-b")) }()
			w.SaveFormula("a-b", metric)
			metric = query.Arithmetic{Operation: query.Times, Left: query.Constant{Value: amount.Whole(2)}, Right: query.Formula{Name: "a-b"}}
		} else if !w.figure(metric, w.scope(t, period.Daily, 1), model.Days(period.Daily.Of(w.Today()))).refused {
			t.Fatalf("saving %s: %v", metric, err)
		}
	}
	s := w.scope(t, period.Daily, 5)
	request := service.MetricRequest{Metric: metric.String(), Scope: s.Scope}
	want := w.figure(metric, s, model.Days(s.days))
	got, err := w.service.Metric(t.Context(), request)
	if !answered(t, request, err, number{refused: want.refused}) {
		return
	}
	want.compare(t, "the value", got.Value, got.State)
	compareOutcome(t, got.Outcome, s)
	for _, change := range got.Changes {
		for _, side := range []service.Point{change.Current, change.Comparable} {
			w.figure(metric, s, model.Days(side.Days)).compare(t, "the value of "+side.Days.String(), side.Value, side.State)
		}
	}
}
