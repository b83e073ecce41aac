// Package decimal rounds numbers for showing, as a spreadsheet does: halves go away from zero.
package decimal

import (
	"math/big"
	"strconv"
)

// Fixed writes a number with so many digits after the point: 1.005 with two is 1.01.
func Fixed(value float64, places int) string { return scaled(value, 1, places) }

// Percent writes a fraction of 1 as a percentage with one digit after the point: 0.0625 is 6.3%.
// The fraction should come from one division, so write a change as (after - before) / before.
func Percent(fraction float64) string { return scaled(fraction, 100, 1) + "%" }

// scaled rounds the shortest decimal that reads back as the value. The float itself may lie just under a half.
func scaled(value float64, factor int64, places int) string {
	shortest := strconv.FormatFloat(value, 'g', -1, 64)
	exact, finite := new(big.Rat).SetString(shortest)
	if !finite {
		return shortest
	}
	return exact.Mul(exact, big.NewRat(factor, 1)).FloatString(places)
}
