package model_test

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/model"
	"rollcall/service/internal/stats"
	"rollcall/service/period"
	"rollcall/service/query"
)

func TestExperimentsAgreeWithTheModel(t *testing.T) {
	t.Parallel()
	redis, met, stores := redistest.Single(t), map[string]int{}, 0
	rapid.Check(t, func(t *rapid.T) {
		stores++
		w := newShop(t, redis, fmt.Sprint("store", stores), met)
		for range 3 {
			pick(t, "write", w.sell, w.importNew, w.tidy, w.wait, w.takeBack)(t)
			for range 4 {
				w.checkExperiment(t)
			}
		}
	})
	for _, state := range []string{"converted", "converted in a window", "a sum", "a sum in a window", "a mean", "pending", "overlap"} {
		if met[state] == 0 && !t.Failed() {
			t.Errorf("no experiment came to %q; met: %v", state, met)
		}
	}
}

// trial is an experiment as the model has it.
type trial struct {
	service.ExperimentRequest
	scope scope
	arms  map[string]model.Meaning
	goal  model.Meaning
	// measure is nil without a metric.
	measure *model.Measure
	// daysOf is the days for which a user counts, and false for one who does not count.
	daysOf  func(user string) (model.Frame, bool)
	exposed func(user string) bool
}

func (w *shop) trial(t *rapid.T) trial {
	s, goal := w.scope(t, period.Daily, 7), w.dated(t, 1)
	e := trial{ExperimentRequest: service.ExperimentRequest{Goal: goal.String(), Scope: s.Scope}, scope: s, arms: map[string]model.Meaning{}, goal: w.Mean(goal)}
	if len(w.cities) >= 2 && rarely(t, "by", 2) {
		e.By, e.Only = "city", w.cities
		for _, city := range w.cities {
			e.arms[city] = w.Mean(query.Match{Dimension: "city", Values: []query.Value{{Text: city}}})
		}
	} else {
		first := w.query(t, 1)
		for _, arm := range []query.Expr{first, query.Not{X: first}, w.query(t, 0)}[:pick(t, "arms", 2, 2, 3)] {
			if _, twice := e.arms[arm.String()]; !twice {
				e.Arms, e.arms[arm.String()] = append(e.Arms, arm.String()), w.Mean(arm)
			}
		}
	}
	outcomes := []model.Meaning{e.goal}
	if len(w.counting()) > 0 {
		asked := w.measure(t, pick(t, "event", w.counting()...))
		e.Metric, e.measure = asked.String(), new(w.Measure(asked))
		outcomes = append(outcomes, e.measure.Meaning)
	}
	if e.daysOf = func(string) (model.Frame, bool) { return model.Days(s.days), true }; rarely(t, "whole range", 3) {
		return e
	}
	exposure, window := query.Name{Name: pick(t, "exposure", events...)}, period.Day(1+evenly(t, "window", 3))
	e.Exposure, e.Window = exposure.String(), strconv.Itoa(int(window))
	if s.days.From <= w.Today() {
		e.scope.days.To = min(s.days.To, w.Today())
	}
	exposed, last := w.Mean(exposure), w.LastFinished(outcomes...)
	e.exposed = func(user string) bool { return exposed.Holds(user, model.Days(e.scope.days)) }
	e.daysOf = func(user string) (model.Frame, bool) {
		first, found := model.FirstDay(exposed, user, e.scope.days)
		return model.Days(period.Range{From: first, To: first + window - 1}), found && first+window-1 <= last
	}
	return e
}

// armsOf counts the arms that a user is in, if they match where.
func (e trial) armsOf(user string) (n int) {
	for _, arm := range e.arms {
		if frame := model.Days(e.scope.days); arm.Holds(user, frame) && e.scope.where.Holds(user, frame) {
			n++
		}
	}
	return n
}

func (w *shop) checkExperiment(t *rapid.T) {
	e := w.trial(t)
	got, err := w.service.Experiment(t.Context(), e.ExperimentRequest)
	if t.Logf("%+v", e.ExperimentRequest); err != nil && fault.From(err).Code == fault.InvalidQuery {
		return // which queries are refused is checked with the count
	}
	must(t, err)
	compareLength(t, "arms", len(got.Arms), len(e.arms))
	counted := func(user string) bool { _, counts := e.daysOf(user); return counts }
	w.compareWho(t, "overlap", got.Overlap.Count, got.Overlap.Who, func(user string) bool { return e.armsOf(user) > 1 && counted(user) })
	inWindow := ""
	if e.exposed != nil {
		inWindow = " in a window"
		w.compareWho(t, "pending", got.Pending.Count, got.Pending.Who, func(user string) bool { return e.armsOf(user) > 0 && e.exposed(user) && !counted(user) })
	}
	var means []stats.Mean
	for _, arm := range got.Arms {
		in := func(user string) bool {
			frame := model.Days(e.scope.days)
			return e.arms[arm.Name].Holds(user, frame) && e.scope.where.Holds(user, frame) && counted(user)
		}
		did := func(q model.Meaning) func(string) bool {
			return func(user string) bool { days, _ := e.daysOf(user); return in(user) && q.Holds(user, days) }
		}
		w.compareWho(t, "users", arm.Users, arm.Who.Users, in)
		w.compareWho(t, "converted"+inWindow, arm.Converted, arm.Who.Converted, did(e.goal))
		compareRate(t, "the rate", arm.Rate, arm.Converted, arm.Users)
		if arm.Doers == nil {
			continue
		}
		if arm.State == service.Complete { // otherwise some who did it have no totals
			w.compareWho(t, "doers", arm.Doers, arm.Who.Doers, did(e.measure.Meaning))
		}
		sum, squares := new(big.Rat), new(big.Rat)
		for _, user := range w.Users(in) {
			days, _ := e.daysOf(user)
			total := e.measure.Of(user, days)
			all := new(big.Rat).Mul(total, big.NewRat(int64(max(1, w.Crowds[user])), 1))
			sum.Add(sum, all)
			squares.Add(squares, all.Mul(all, total))
		}
		if compareValue(t, "the sum", arm.Sum, sum); sum.Sign() != 0 {
			w.met["a sum"+inWindow]++
		}
		if compareValue(t, "the mean", arm.Mean, quotient(sum, *arm.Users)); *arm.Users > 0 {
			means = append(means, stats.MeanOf(*arm.Users, sum, squares))
		}
	}
	// The squares show only in the test of the means.
	if len(got.Arms) == 2 && len(means) == 2 && orZero(got.Overlap.Count) == 0 && !got.MetricLost {
		want, p := means[1].P(means[0]), got.Arms[1].MeanP
		if (p == nil) != (want == nil) || math.Abs(orZero(p)-orZero(want)) > 1e-12*orZero(want) {
			t.Fatalf("mean_p is %s, want %s", show(p), show(want))
		} else if p != nil {
			w.met["a mean"]++
		}
	}
	if unknown := slices.ContainsFunc(got.Arms, func(a service.Arm) bool { return a.Users == nil || a.Converted == nil }); unknown && got.State == service.Complete {
		t.Fatalf("a complete result lacks a count: %+v", got.Arms)
	}
	compareOutcome(t, got.Outcome, e.scope)
}

// compareWho holds a count that is known to the model, and so the count that its link leads to, if that is known.
func (w *shop) compareWho(t *rapid.T, what string, got *int64, who service.CountRequest, holds func(user string) bool) {
	t.Helper()
	if got == nil {
		return
	}
	linked, err := w.service.Count(t.Context(), who)
	must(t, err)
	if want := w.Count(holds); *got != want || linked.Count != nil && *linked.Count != want {
		t.Fatalf("%s is %d, and %+v counts %s; want %d", what, *got, who, show(linked.Count), want)
	} else if want > 0 {
		w.met[what]++
	}
}
