package stats_test

import (
	"encoding/json"
	"math"
	"math/big"
	"os"
	"testing"

	"rollcall/service/internal/stats"
)

// known is testdata/cases.json: what SciPy and statsmodels give. Its Origin has their versions, and cases.py beside it makes it.
type known struct {
	Rates []struct {
		Rate, Control counts
		comparison
	}
	Means []struct {
		Values, Control histogram
		comparison
	}
	Holm       []struct{ Raw, Corrected []float64 }
	Imbalances []struct {
		Sizes  []int64
		Shares []float64
		P      float64
	}
	NeededForRates []struct {
		Control counts
		need
	}
	NeededForMeans []struct {
		Control histogram
		need
	}
}

type comparison struct {
	Comparisons int
	P           *float64
	Interval    *stats.Interval
}

type need struct {
	Lift, Ratio, Users float64
	Comparisons        int
}

type counts [2]int64

func (c counts) rate() stats.Rate { return stats.Rate{Did: c[0], Of: c[1]} }

type histogram []struct {
	Value *big.Rat
	Users int64
}

func (h histogram) mean() stats.Mean {
	users, sum, squares := int64(0), new(big.Rat), new(big.Rat)
	for _, bar := range h {
		part := new(big.Rat).Mul(bar.Value, big.NewRat(bar.Users, 1))
		users += bar.Users
		sum.Add(sum, part)
		squares.Add(squares, part.Mul(part, bar.Value))
	}
	return stats.MeanOf(users, sum, squares)
}

// agree wants seven significant digits, also of a p-value that is next to 0.
func agree(t *testing.T, what string, row int, got, want *float64) {
	t.Helper()
	if (got == nil) != (want == nil) || got != nil && !(math.Abs(*got-*want) <= 1e-7*math.Abs(*want)) {
		text, _ := json.Marshal([]*float64{got, want})
		t.Errorf("%s of case %d: got and want %s", what, row, text)
	}
}

func (want comparison) agree(t *testing.T, row int, p *float64, interval *stats.Interval) {
	t.Helper()
	agree(t, "p", row, p, want.P)
	if interval == nil || want.Interval == nil {
		if interval != want.Interval {
			t.Errorf("the interval of case %d is %v, not %v", row, interval, want.Interval)
		}
		return
	}
	agree(t, "low", row, &interval.Low, &want.Interval.Low)
	agree(t, "high", row, &interval.High, &want.Interval.High)
}

func TestTheStatisticsEqualSciPys(t *testing.T) {
	text, err := os.ReadFile("testdata/cases.json")
	var cases known
	if err == nil {
		err = json.Unmarshal(text, &cases)
	}
	if err != nil || min(len(cases.Rates), len(cases.Means), len(cases.Holm), len(cases.Imbalances), len(cases.NeededForRates), len(cases.NeededForMeans)) == 0 {
		t.Fatalf("some cases are not there: %v", err)
	}
	t.Run("rates", func(t *testing.T) {
		for i, c := range cases.Rates {
			c.agree(t, i, c.Rate.rate().P(c.Control.rate()), c.Rate.rate().Interval(c.Control.rate(), c.Comparisons))
		}
	})
	t.Run("means", func(t *testing.T) {
		for i, c := range cases.Means {
			c.agree(t, i, c.Values.mean().P(c.Control.mean()), c.Values.mean().Interval(c.Control.mean(), c.Comparisons))
		}
	})
	for i, c := range cases.Holm {
		ps := make([]*float64, len(c.Raw))
		for j := range ps {
			ps[j] = &c.Raw[j]
		}
		stats.Holm(ps)
		for j, p := range ps {
			agree(t, "Holm's p", i, p, &c.Corrected[j])
		}
	}
	for i, c := range cases.Imbalances {
		agree(t, "the imbalance", i, stats.Imbalance(c.Sizes, c.Shares), &c.P)
	}
	for i, c := range cases.NeededForRates {
		agree(t, "the users needed for a rate", i, c.Control.rate().Needed(c.Lift, c.Ratio, c.Comparisons), &c.Users)
	}
	for i, c := range cases.NeededForMeans {
		agree(t, "the users needed for a mean", i, c.Control.mean().Needed(c.Lift, c.Ratio, c.Comparisons), &c.Users)
	}
}

func TestAComparisonWithoutAPValueStillCountsForHolm(t *testing.T) {
	ps := []*float64{nil, new(0.02)}
	if stats.Holm(ps); ps[0] != nil || *ps[1] != 0.04 {
		t.Errorf("got %v and %v", ps[0], *ps[1])
	}
}
