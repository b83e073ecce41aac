package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Rate is how many of some users did something. There is at least one user.
type Rate struct{ Did, Of int64 }

func (r Rate) share() float64 { return float64(r.Did) / float64(r.Of) }

func (r Rate) pooled(other Rate) float64 { return Rate{r.Did + other.Did, r.Of + other.Of}.share() }

// P is that of a two-sided pooled z-test against a control. It is nil if all of both did it, or none.
func (r Rate) P(control Rate) *float64 {
	both := r.pooled(control)
	variance := both * (1 - both) * (1/float64(r.Of) + 1/float64(control.Of))
	if variance == 0 {
		return nil
	}
	return new(2 * distuv.UnitNormal.CDF(-math.Abs(r.share()-control.share())/math.Sqrt(variance)))
}

// Interval is the log risk-ratio interval of the lift over a control. It is nil if nobody in one of them did it.
func (r Rate) Interval(control Rate, comparisons int) *Interval {
	if r.Did == 0 || control.Did == 0 {
		return nil
	}
	variance := func(r Rate) float64 { return 1/float64(r.Did) - 1/float64(r.Of) }
	return liftInterval(r.share()/control.share(), variance(r)+variance(control), comparisons)
}

// Expected is how many users of the smaller side would do it, and how many not, if both sides had their pooled rate.
// A test holds only if those are not too few.
func (r Rate) Expected(control Rate) (did, didNot float64) {
	users, both := float64(min(r.Of, control.Of)), r.pooled(control)
	return users * both, users * (1 - both)
}

// Needed is the users that a control with this rate must have to show a lift, if the other side has ratio times as many.
// Where the rate cannot rise so far, it is those that show such a fall.
func (r Rate) Needed(lift, ratio float64, comparisons int) *float64 {
	base := r.share()
	other := base * (1 + lift)
	if other > 1 {
		other = max(0, base*(1-lift))
	}
	both := (base + ratio*other) / (1 + ratio)
	return needed(other-base, math.Sqrt(both*(1-both)*(1+1/ratio)), math.Sqrt(base*(1-base)+other*(1-other)/ratio), comparisons)
}
