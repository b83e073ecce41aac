// Package amount is the exact decimal in which amounts, counts of times and their sums are kept.
package amount

import (
	"cmp"
	"math/big"
	"math/bits"
)

// Places is the number of decimal places that an Amount keeps.
const Places = 6

// million is the number of an Amount's smallest steps in 1.
const million = 1_000_000

// Amount is a decimal with six places: a whole number of millionths in 128 bits. The zero value is 0, and equal amounts
// are ==. One that is stored lies below Limit, so it takes 10^17 of the largest to overflow a sum.
type Amount struct {
	high int64
	low  uint64
}

// Whole returns the amount n.
func Whole(n int64) Amount { return Millionths(n).Times(million) }

// Millionths returns n millionths.
func Millionths(n int64) Amount { return Amount{n >> 63, uint64(n)} }

// FromBits is the reverse of Bits.
func FromBits(high int64, low uint64) Amount { return Amount{high, low} }

// Bits returns the two's complement of the amount's millionths.
func (a Amount) Bits() (high int64, low uint64) { return a.high, a.low }

// Plus returns a + b.
func (a Amount) Plus(b Amount) Amount {
	low, carry := bits.Add64(a.low, b.low, 0)
	return Amount{a.high + b.high + int64(carry), low}
}

// Minus returns a - b.
func (a Amount) Minus(b Amount) Amount {
	low, borrow := bits.Sub64(a.low, b.low, 0)
	return Amount{a.high - b.high - int64(borrow), low}
}

// Times returns a * n.
func (a Amount) Times(n int64) Amount {
	high, low := bits.Mul64(a.low, uint64(n))
	return Amount{int64(high) + a.high*n + int64(a.low)*(n>>63), low}
}

// Abs returns the amount without its sign.
func (a Amount) Abs() Amount {
	if a.high < 0 {
		return Amount{}.Minus(a)
	}
	return a
}

// Compare returns -1, 0 or 1 as a is below, equal to or above b.
func (a Amount) Compare(b Amount) int {
	if a.high != b.high {
		return cmp.Compare(a.high, b.high)
	}
	return cmp.Compare(a.low, b.low)
}

// IsZero reports whether the amount is 0.
func (a Amount) IsZero() bool { return a == Amount{} }

// Rat returns the amount as a fraction.
func (a Amount) Rat() *big.Rat {
	n := big.NewInt(a.high)
	return new(big.Rat).SetFrac(n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(a.low)), big.NewInt(million))
}
