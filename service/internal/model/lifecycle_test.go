package model_test

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/query"
)

func init() { analyses = append(analyses, (*world).checkLifecycle) }

func (w *world) checkLifecycle(t *rapid.T) {
	unit := pick(t, "unit", units...)
	q, s := w.dated(t, min(2, w.depth())), w.scope(t, unit, reach[unit])
	active, first := w.Mean(q), w.Mean(query.First{X: q, Unit: unit})
	periods := unit.Split(s.days)
	want := make([][]number, len(periods))
	for i, days := range periods {
		now, then := model.Days(days), model.Days(unit.Of(days.From-1))
		stage := func(is, was bool, also func(user string) bool, basis model.Basis, needs ...model.Basis) {
			basis = basis.With(active.Rests(now)).With(active.Rests(then)).With(s.where.Rests(now))
			count := w.Count(func(user string) bool {
				return active.Holds(user, now) == is && active.Holds(user, then) == was && s.where.Holds(user, now) && also(user)
			})
			want[i] = append(want[i], number{count, basis.Allowed(needs...), basis.Refused || !active.Framed()})
		}
		anyone, both := func(string) bool { return true }, []model.Basis{active.Rests(now), active.Rests(then)}
		stage(true, false, func(user string) bool { return first.Holds(user, now) }, first.Rests(now), both[0])
		stage(true, true, anyone, model.Basis{}, both...)
		stage(true, false, func(user string) bool { return !first.Holds(user, now) }, first.Rests(now), both...)
		stage(false, true, anyone, model.Basis{}, both...)
	}
	request := service.LifecycleRequest{Query: q.String(), Unit: string(unit), Scope: s.Scope}
	got, err := w.service.Lifecycle(t.Context(), request)
	if !answered(t, request, err, slices.Concat(want...)...) {
		return
	}
	compareLength(t, "points", len(got.Points), len(periods))
	for i, p := range got.Points {
		shared, single := ^model.States(0), true
		for j, count := range []*int64{p.New, p.Returning, p.Resurrected, p.Dormant} {
			want[i][j].compareCount(t, fmt.Sprint("stage ", j, " of ", p.Period), count)
			shared, single = shared&want[i][j].states, single && want[i][j].states == want[i][0].states
		}
		if !single || shared&(shared-1) != 0 {
			shared |= model.Partial
		}
		if states[p.State]&shared == 0 || p.Period != unit.Label(periods[i].From) {
			t.Fatalf("%s is %s, want %s and one of %04b", p.Period, p.State, unit.Label(periods[i].From), shared)
		}
	}
	w.conclude(t, got, s)
}
