package stats

import "math"

// Difference is the interval of a rate less another, by Newcombe's hybrid score method. Unlike the normal approximation,
// it holds for few users and for rates near 0 or 1.
func (r Rate) Difference(other Rate, comparisons int) Interval {
	z, a, b := critical(comparisons), r.share(), other.share()
	own, others := r.wilson(z), other.wilson(z)
	return Interval{a - b - math.Hypot(a-own.Low, others.High-b), a - b + math.Hypot(own.High-a, b-others.Low)}
}

// wilson is the score interval of the rate itself.
func (r Rate) wilson(z float64) Interval {
	did, users := float64(r.Did), float64(r.Of)
	middle, reach := did+z*z/2, z*math.Sqrt(did*(users-did)/users+z*z/4)
	return Interval{(middle - reach) / (users + z*z), (middle + reach) / (users + z*z)}
}
