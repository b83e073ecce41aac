// Package stats holds the tests and intervals by which an experiment is judged. Counts and sums are exact up to here,
// and what is inferred from them is floating point. A result that is not defined is nil.
package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// Alpha is how often chance alone may pass for a difference, in all the comparisons of an experiment together.
	Alpha = 0.05
	// Power is how often the users that are said to be needed find a lift that is there.
	Power = 0.8
)

// Interval is where a true lift probably lies.
type Interval struct{ Low, High float64 }

// critical is how many standard errors a two-sided interval reaches, if it is one of so many comparisons.
func critical(comparisons int) float64 {
	return -distuv.UnitNormal.Quantile(Alpha / 2 / float64(comparisons))
}

// liftInterval is that of a ratio whose logarithm is normal with some variance, less 1.
func liftInterval(ratio, variance float64, comparisons int) *Interval {
	log, reach := math.Log(ratio), critical(comparisons)*math.Sqrt(variance)
	return &Interval{math.Expm1(log - reach), math.Expm1(log + reach)}
}

// Holm corrects p-values, in place, for there being several. One that is nil still counts as a comparison.
func Holm(ps []*float64) {
	known := slices.DeleteFunc(slices.Clone(ps), func(p *float64) bool { return p == nil })
	slices.SortStableFunc(known, func(a, b *float64) int { return cmp.Compare(*a, *b) })
	highest := 0.0
	for rank, p := range known {
		highest = max(highest, min(1, *p*float64(len(ps)-rank)))
		*p = highest
	}
}

// Imbalance is the p-value of a chi-square test of two or more sizes against the shares that they should have,
// which are above 0 and add up to 1.
func Imbalance(sizes []int64, shares []float64) *float64 {
	var all, statistic float64
	for _, size := range sizes {
		all += float64(size)
	}
	if all == 0 {
		return nil
	}
	for i, size := range sizes {
		expected := all * shares[i]
		statistic += (float64(size) - expected) * (float64(size) - expected) / expected
	}
	return new(distuv.ChiSquared{K: float64(len(sizes) - 1)}.Survival(statistic))
}

// needed is the users that a control must have to show a difference, given the standard deviation that the observed
// difference has for one user of the control, without and with the true one.
func needed(difference, without, with float64, comparisons int) *float64 {
	if difference == 0 || without == 0 {
		return nil
	}
	root := (critical(comparisons)*without + distuv.UnitNormal.Quantile(Power)*with) / difference
	return new(root * root)
}
