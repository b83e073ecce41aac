package analysis

import (
	"math/big"

	"rollcall/service/amount"
)

const (
	// usualBuckets is the most buckets over which the body of a histogram is spread.
	usualBuckets = 20
	// mostBuckets is how many of that width there may be, to reach further into the tails.
	mostBuckets = 24
)

// bucketEdges cuts the totals at multiples of a round width, which it also returns. The width suits the body of the totals,
// and what lies far outside that goes into one wider bucket at either end.
func (u *userTotals) bucketEdges() (edges []amount.Amount, width amount.Amount) {
	low, high := u.body()
	width = u.roundWidth(high.Minus(low))
	first, last := floorTo(u.min, width), floorTo(u.max, width).Plus(width)
	from, to := floorTo(low, width), floorTo(high, width).Plus(width)
	fits := func(from, to amount.Amount) bool { return to.Minus(from).Compare(width.Times(mostBuckets)) <= 0 }
	if fits(first, to) {
		from = first
	}
	if fits(from, last) {
		to = last
	}
	for p99 := u.percentile(99); to.Compare(p99) <= 0 && fits(from, to.Plus(width)); {
		to = to.Plus(width)
	}
	if first != from {
		edges = append(edges, first)
	}
	for edge := from; edge.Compare(to) <= 0; edge = edge.Plus(width) {
		edges = append(edges, edge)
	}
	if last != to {
		edges = append(edges, last)
	}
	return edges, width
}

// body is the least and the greatest total within Tukey's outer fences, three times the range between the quartiles
// beyond those. Where half of the users have one total, wider percentiles stand in for the quartiles.
func (u *userTotals) body() (low, high amount.Amount) {
	for _, p := range []int64{25, 5, 1} {
		if lower, upper := u.percentile(p), u.percentile(100-p); lower != upper {
			reach := upper.Minus(lower).Times(3)
			return u.ranked(u.below(lower.Minus(reach)) + 1), u.ranked(u.below(upper.Plus(reach).Plus(amount.Millionths(1))))
		}
	}
	return u.min, u.max
}

// roundWidth is the least of 1, 2 and 5 times a power of ten that cuts a range into no more than usualBuckets.
func (u *userTotals) roundWidth(spread amount.Amount) amount.Amount {
	power := amount.Whole(1)
	if u.fractional && !spread.IsZero() {
		power = amount.Millionths(1)
	}
	for ; ; power = power.Times(10) {
		for _, factor := range []int64{1, 2, 5} {
			if width := power.Times(factor); spread.Compare(width.Times(usualBuckets)) <= 0 {
				return width
			}
		}
	}
}

// floorTo is the greatest multiple of a width that does not exceed a total.
func floorTo(total, width amount.Amount) amount.Amount {
	times := new(big.Rat).Quo(total.Rat(), width.Rat())
	floor := times.SetInt(new(big.Int).Div(times.Num(), times.Denom()))
	a, _ := amount.Parse(floor.Mul(floor, width.Rat()).FloatString(amount.Places)) // it has no more digits than a total
	return a
}
