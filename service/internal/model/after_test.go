package model_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service/period"
	"rollcall/service/query"
)

// Few of the queries that the other tests draw are an after() that has any users.
func TestAfterAgreesWithTheModel(t *testing.T) {
	t.Parallel()
	redis, stores := redistest.Single(t), 0
	rapid.Check(t, func(t *rapid.T) {
		stores++
		w := newWorld(t, redis, fmt.Sprint("after", stores), map[change]int{})
		for range 8 {
			w.record(t)
		}
		for range 12 {
			w.compareCount(t, w.after(t, w.dated(t, evenly(t, "depth", 2)), 1), w.scope(t, period.Daily, 10))
		}
	})
}

func (w *world) after(t *rapid.T, start query.Expr, depth int) query.Expr {
	after := query.After{
		Start: start, X: w.query(t, depth), From: pick(t, "offset", 1, 0, 2),
		Unit: pick(t, "unit", period.Daily, period.Daily, period.Weekly, period.Monthly),
	}
	after.To = after.From + pick(t, "further offsets", 0, 1, 3)
	return after
}
