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

func init() { analyses = append(analyses, (*world).checkNarrowing, (*world).checkOverlap) }

func (w *world) checkNarrowing(t *rapid.T) {
	var terms []query.Expr
	for range 1 + evenly(t, "terms", 4) {
		terms = append(terms, w.query(t, 1))
	}
	q, s := reread(t, query.Join(pick(t, "operator", query.And, query.Or, query.Xor), terms...)), w.scope(t, period.Daily, 10)
	group, grouped := q.(query.Group)
	if !grouped {
		group.Terms = []query.Expr{q}
	}
	var want []number
	for i := range group.Terms {
		want = append(want, w.over(w.Mean(query.Group{Operator: group.Operator, Terms: group.Terms[:i+1]}), s, model.Days(s.days)))
	}
	request := service.NarrowingRequest{Query: q.String(), Scope: s.Scope}
	got, err := w.service.Narrowing(t.Context(), request)
	if !answered(t, request, err, want...) {
		return
	}
	compareLength(t, "steps", len(got.Steps), len(want))
	for i, step := range got.Steps {
		want[i].compareNumber(t, step.Term, step.Number)
		compareRate(t, step.Term, step.Share, step.Count, got.Total)
	}
	want[len(want)-1].compareCount(t, "the count", got.Count)
	w.total(s).compareCount(t, "the total", got.Total)
	w.conclude(t, got, s)
}

func (w *world) checkOverlap(t *rapid.T) {
	s := w.scope(t, period.Daily, 10)
	request, frame := service.OverlapRequest{Scope: s.Scope}, model.Days(s.days)
	var (
		queries []query.Expr
		sets    []model.Meaning
	)
	for range 2 + evenly(t, "sets", 2) {
		q := w.query(t, 1)
		queries, sets, request.Queries = append(queries, q), append(sets, w.Mean(q)), append(request.Queries, q.String())
	}
	union := w.Mean(query.Group{Operator: query.Or, Terms: queries})
	anyone := w.over(union, s, frame)
	got, err := w.service.Overlap(t.Context(), request)
	if !answered(t, request, err, anyone) {
		return
	}
	anyone.compareNumber(t, "any", got.Any)
	for i, set := range sets {
		w.over(set, s, frame).compareNumber(t, got.Sets[i].Query, got.Sets[i].Number)
	}
	seen := map[string]bool{}
	for _, region := range got.Regions {
		var needs []model.Basis
		for i, set := range sets {
			if region.In[i] {
				needs = append(needs, set.Rests(frame))
			}
		}
		count := w.Count(func(user string) bool {
			return s.where.Holds(user, frame) && slices.EqualFunc(sets, region.In, func(set model.Meaning, in bool) bool { return set.Holds(user, frame) == in })
		})
		what := fmt.Sprint(region.In)
		seen[what] = true
		number{count: count, states: union.Rests(frame).With(s.where.Rests(frame)).Allowed(needs...)}.compareNumber(t, what, region.Number)
		compareRate(t, what, region.Share, region.Count, got.Any.Count)
	}
	compareLength(t, "regions", len(seen), 1<<len(sets)-1)
	w.conclude(t, got, s)
}
