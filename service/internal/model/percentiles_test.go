package model_test

import (
	"fmt"
	"math/big"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
)

func init() { metrics = append(metrics, (*shop).checkDistribution) }

func (w *shop) checkDistribution(t *rapid.T) {
	asked, s := w.measure(t, pick(t, "event", w.counting()...)), w.scope(t, period.Daily, 5)
	if rarely(t, "own period", 6) {
		asked.X = w.during(t, asked.X)
	}
	measure, frame := w.Measure(asked), model.Days(s.days)
	within := func(user string) bool { return s.where.Holds(user, frame) }
	totals, sum := w.Totals(measure, frame, within), w.figure(asked, s, frame)
	request := service.DistributionRequest{Metric: asked.String(), Scope: s.Scope}
	got, err := w.service.Distribution(t.Context(), request)
	if !answered(t, request, err, number{refused: sum.refused}) {
		return
	}
	if (number{count: int64(len(totals)), states: sum.states}).compare(t, "the users", got.Users, got.State); got.Users == nil {
		totals = nil
	}
	compareValue(t, "the mean", got.Mean, quotient(sum.value, int64(len(totals))))
	for percent, value := range map[int]service.Value{0: got.Min, 25: got.P25, 50: got.Median, 75: got.P75, 90: got.P90, 99: got.P99, 100: got.Max} {
		compareValue(t, fmt.Sprint("percentile ", percent), value, nearestRank(totals, percent))
	}
	for i, bucket := range got.Buckets {
		if i > 0 && bucket.From != got.Buckets[i-1].To {
			t.Fatalf("a bucket ends at %s, and the next begins at %s", got.Buckets[i-1].To, bucket.From)
		}
		want, from, to := number{states: model.Known}, bucket.From.Rat(), bucket.To.Rat()
		for len(totals) > 0 && totals[0].Cmp(from) >= 0 && totals[0].Cmp(to) < 0 {
			want.count, totals = want.count+1, totals[1:]
		}
		want.compareNumber(t, fmt.Sprint("the bucket from ", bucket.From, " to ", bucket.To), bucket.Number)
	}
	compareLength(t, "users in no bucket", len(totals), 0)
	w.conclude(t, got, s)
}

// nearestRank is the least total that so many percent of the users do not pass.
func nearestRank(totals []*big.Rat, percent int) *big.Rat {
	for i, total := range totals {
		if (i+1)*100 >= percent*len(totals) {
			return total
		}
	}
	return nil
}
