package model_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
	"rollcall/service/query"
)

// sampled reports whether drawn queries have samples. The world then has no crowds, which a sample would cut in two.
func (w *world) sampled() bool { return w.Offsets != nil }

func drawSample(t *rapid.T) query.Expr {
	return query.Sample{Share: pick[query.Percent](t, "share", 50_00, 10_00, 87_65, 0, query.Whole), Salt: pick(t, "salt", "spring", "春节")}
}

// enrol writes users one by one, so that the text ids among them get their offsets in that order.
func (w *world) enrol(t *rapid.T, ids []string) {
	for _, id := range ids {
		if w.applyTag(t, "enrolled", []string{id}, nil, 0); w.textIDs || slices.Contains(texts, id) {
			w.Offsets[id] = 1<<32 + uint64(len(w.Offsets))
		}
	}
}

func TestSamplesAgreeWithTheModel(t *testing.T) {
	t.Parallel()
	redis, stores := redistest.Single(t), 0
	rapid.Check(t, func(t *rapid.T) {
		stores++
		w := emptyWorld(t, redis, fmt.Sprint("sampled", stores), "")
		w.Offsets, w.encodings.seen = map[string]uint64{}, map[change]int{}
		ids := slices.Clone(texts)
		for _, n := range numbers {
			ids = append(ids, fmt.Sprint(n))
		}
		w.enrol(t, ids)
		w.seed(t)
		if !w.textIDs && rarely(t, "a plain bitmap", 2) {
			w.applyTag(t, "enrolled", series("%d", 2_000_100, 1, 1_200), nil, 0)
		}
		for range 4 {
			w.record(t)
			sample, s := drawSample(t), w.scope(t, period.Daily, 10)
			w.compareCount(t, sample, s)
			w.compareCount(t, query.Join(pick(t, "operator", query.And, query.Xor), sample, w.query(t, 1)), s)
			w.checkMembers(t)
			for _, id := range ids {
				got, err := w.service.Contains(t.Context(), service.ContainsRequest{Query: sample.String(), User: id})
				must(t, err)
				if want := w.Mean(sample).Holds(id, model.Frame{}); *got.Contains != want {
					t.Fatalf("%s contains %s: %t, want %t", sample, id, *got.Contains, want)
				}
			}
		}
	})
}
