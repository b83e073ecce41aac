package stats_test

import (
	"math"
	"testing"

	"rollcall/service/internal/stats"
)

// The intervals are those of statsmodels 0.13.5: confint_proportions_2indep(…, method="newcomb", compare="diff", alpha=0.05/comparisons).
func TestDifferenceAgreesWithStatsmodels(t *testing.T) {
	for _, c := range []struct {
		a, b        stats.Rate
		comparisons int
		low, high   float64
	}{
		{stats.Rate{Did: 56, Of: 70}, stats.Rate{Did: 48, Of: 80}, 1, 0.05243147240236498, 0.33387265403690614},
		{stats.Rate{Of: 30}, stats.Rate{Of: 30}, 1, -0.1135133931739688, 0.1135133931739688},
		{stats.Rate{Did: 30, Of: 30}, stats.Rate{Of: 45}, 3, 0.8038129618883969, 1},
		{stats.Rate{Did: 3, Of: 40}, stats.Rate{Did: 900, Of: 100_000}, 50, 0.004950703227660343, 0.30811392375908275},
		{stats.Rate{Did: 4_100_000, Of: 10_000_000}, stats.Rate{Did: 4_090_000, Of: 10_000_000}, 1000, 0.00010811287386041106, 0.0018918848788162064},
	} {
		if got := c.a.Difference(c.b, c.comparisons); !(math.Abs(got.Low-c.low)+math.Abs(got.High-c.high) < 1e-12) {
			t.Errorf("%v less %v is within %v, want %v to %v", c.a, c.b, got, c.low, c.high)
		}
	}
}
