package analysis

import (
	"math/rand/v2"
	"slices"
	"testing"

	"rollcall/service/amount"
)

func TestPackedTotalsRankAsASortedListDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, c := range map[string]struct {
		draw         func() amount.Amount
		bytesPerUser float64
	}{
		"all equal":  {func() amount.Amount { return amount.Whole(7) }, 0},
		"times":      {func() amount.Amount { return amount.Whole(1 + int64(random.ExpFloat64())) }, 0.3},
		"cents":      {func() amount.Amount { return amount.Millionths(10_000 * int64(random.ExpFloat64()*5000)) }, 1.1},
		"refunds":    {func() amount.Amount { return amount.Millionths(random.Int64N(2001) - 1000) }, 1.1},
		"past int64": {func() amount.Amount { return amount.Millionths(random.Int64() - 1<<62).Times(1 << random.IntN(20)) }, 10},
	} {
		var (
			totals userTotals
			all    []amount.Amount
			packed int
		)
		for _, size := range []int{5000, 0, 1, blockSize, blockSize + 1, 3000} {
			segment := make([]amount.Amount, size)
			for i := range segment {
				segment[i] = c.draw()
			}
			all = append(all, segment...)
			totals.add(segment)
		}
		slices.SortFunc(all, amount.Amount.Compare)
		for rank := 1; rank <= len(all); rank += 1 + random.IntN(100) {
			below, _ := slices.BinarySearchFunc(all, all[rank-1], amount.Amount.Compare)
			if got := totals.ranked(int64(rank)); got != all[rank-1] || totals.below(got) != int64(below) {
				t.Fatalf("%s: rank %d is %s with %d below, want %s with %d", name, rank, got, totals.below(got), all[rank-1], below)
			}
		}
		for _, b := range slices.Concat(totals.runs...) {
			packed += len(b.steps)
		}
		if float64(packed) > c.bytesPerUser*float64(len(all)) {
			t.Errorf("%s: %d totals take %d bytes", name, len(all), packed)
		}
		edges, _ := totals.bucketEdges()
		if len(edges) > mostBuckets+3 || !slices.IsSortedFunc(edges, amount.Amount.Compare) ||
			totals.below(edges[0]) != 0 || totals.below(edges[len(edges)-1]) != totals.users {
			t.Errorf("%s: the edges %s do not hold the totals from %s to %s", name, edges, totals.min, totals.max)
		}
	}
}
