package model_test

import (
	"slices"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
	"rollcall/service/query"
)

func init() { analyses = append(analyses, (*world).checkCount) }

// The parts of a query are counted before the whole, so that a failure names the smallest that is wrong.
func (w *world) checkCount(t *rapid.T) {
	q, s := w.query(t, w.depth()), w.scope(t, period.Daily, 10)
	var parts []query.Expr
	query.Walk(q, func(part query.Expr) bool {
		parts = append(parts, part)
		return true
	})
	for _, part := range slices.Backward(parts) {
		w.compareCount(t, part, s)
	}
}

func (w *world) compareCount(t *rapid.T, q query.Expr, s scope) {
	want, total := w.over(w.Mean(q), s, model.Days(s.days)), w.total(s)
	request := service.CountRequest{Query: q.String(), Scope: s.Scope}
	got, err := w.service.Count(t.Context(), request)
	if !answered(t, request, err, want) {
		return
	}
	want.compare(t, "the count", got.Count, got.State)
	total.compareCount(t, "the total", got.Total)
	compareRate(t, "the share", got.Share, got.Count, got.Total)
	compareOutcome(t, got.Outcome, s)
}

func (w *world) total(s scope) number { return w.over(w.Mean(query.All{}), s, model.Days(s.days)) }
