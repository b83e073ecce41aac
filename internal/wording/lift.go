package wording

import (
	"math"
	"math/big"
	"strconv"
)

// Lift writes a relative difference with its sign, as +4.2% or −0.031%, or a dash for nil.
func Lift(lift *float64) string {
	digits := Digits{Percent: true, places: 1}
	if lift == nil {
		return digits.Text(nil)
	}
	text := digits.Text(new(big.Rat).SetFloat64(*lift))
	if *lift > 0 {
		return "+" + text
	}
	return text
}

// mostPlacesApart bounds the places that DigitsApart adds.
const mostPlacesApart = 4

// DigitsApart is DigitsFor with more places if a value would otherwise read like the first, from which it differs.
func DigitsApart(share bool, values ...*big.Rat) Digits {
	d := DigitsFor(share, values...)
	for _, value := range values {
		for value != nil && values[0] != nil && value.Cmp(values[0]) != 0 && d.Text(value) == d.Text(values[0]) && d.places < mostPlacesApart {
			d.places++
		}
	}
	return d
}

// PDigits is a p-value as a decimal with six places, rounded up, so that it is never 0 and never seems smaller than it is.
func PDigits(p float64) string {
	return strconv.FormatFloat(max(1, math.Ceil(p*1e6))/1e6, 'f', -1, 64)
}

// P writes a p-value as 0.032 or <0.001, or a dash for nil. It rounds down, so that one below 0.05 never reads as that.
func P(p *float64) string {
	switch {
	case p == nil:
		return Lift(nil)
	case *p < 0.001:
		return "<0.001"
	}
	return strconv.FormatFloat(math.Floor(*p*1000)/1000, 'f', 3, 64)
}
