package stats

import (
	"math"
	"math/big"

	"gonum.org/v1/gonum/stat/distuv"
)

// Mean describes a number that each of some users has.
type Mean struct {
	users, variance float64
	// mean stays exact, since two may differ by far less than their size.
	mean *big.Rat
}

// MeanOf takes the sum of the numbers of at least one user, and that of their squares.
func MeanOf(users int64, sum, squares *big.Rat) Mean {
	m := Mean{users: float64(users), mean: new(big.Rat).Quo(sum, big.NewRat(users, 1))}
	if users > 1 {
		deviations := new(big.Rat).Sub(squares, new(big.Rat).Mul(sum, m.mean))
		m.variance = nearest(deviations) / (m.users - 1)
	}
	return m
}

func nearest(number *big.Rat) float64 {
	f, _ := number.Float64()
	return f
}

// noise is the variance of the mean itself.
func (m Mean) noise() float64 { return m.variance / m.users }

// P is that of Welch's two-sided t-test against a control. It is nil if either has one user, or neither has any variance.
func (m Mean) P(control Mean) *float64 {
	a, b := m.noise(), control.noise()
	if m.users < 2 || control.users < 2 || a+b == 0 {
		return nil
	}
	t := nearest(new(big.Rat).Sub(m.mean, control.mean)) / math.Sqrt(a+b)
	freedom := (a + b) * (a + b) / (a*a/(m.users-1) + b*b/(control.users-1))
	return new(2 * distuv.StudentsT{Sigma: 1, Nu: freedom}.CDF(-math.Abs(t)))
}

// Interval is that of the lift over a control, by the delta method on the logarithm of the means' ratio. It is nil unless
// both are above 0 and have two users.
func (m Mean) Interval(control Mean, comparisons int) *Interval {
	if m.mean.Sign() <= 0 || control.mean.Sign() <= 0 || m.users < 2 || control.users < 2 {
		return nil
	}
	a, b := nearest(m.mean), nearest(control.mean)
	interval := liftInterval(a/b, m.noise()/(a*a)+control.noise()/(b*b), comparisons)
	if math.IsInf(interval.High, 0) { // a mean that is next to nothing beside its noise
		return nil
	}
	return interval
}

// Needed is the users that a control with this mean and variance must have to show a lift, if the other side has ratio times as many.
func (m Mean) Needed(lift, ratio float64, comparisons int) *float64 {
	deviation := math.Sqrt(m.variance * (1 + 1/ratio))
	return needed(lift*nearest(m.mean), deviation, deviation, comparisons)
}
