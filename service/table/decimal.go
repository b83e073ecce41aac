package table

import (
	"math/big"
	"strings"

	"github.com/dustin/go-humanize"

	"rollcall/service/amount"
)

// Decimal is a number given by its digits, such as -1234.5. Without any it is blank.
func Decimal(digits string) Cell {
	if digits == "" {
		return Cell{}
	}
	return Cell{kind: exact, text: digits}
}

// Digits is those of a Decimal, and false for any other cell.
func (c Cell) Digits() (string, bool) { return c.text, c.kind == exact }

// leastShown is the significant digits that are shown of a very small quotient.
const leastShown = 3

// readable puts separators into a decimal. It rounds one that has more places than any sum has, which is a quotient.
func readable(digits string) string {
	number, ok := new(big.Rat).SetString(digits)
	if !ok {
		return digits
	}
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(digits, "-"), ".")
	places := amount.Places
	if whole == "0" {
		places = max(places, len(fraction)-len(strings.TrimLeft(fraction, "0"))+leastShown)
	}
	whole, fraction, _ = strings.Cut(new(big.Rat).Abs(number).FloatString(places), ".")
	units, _ := new(big.Int).SetString(whole, 10)
	shown := strings.TrimSuffix(humanize.BigComma(units)+"."+strings.TrimRight(fraction, "0"), ".")
	if number.Sign() < 0 {
		return "-" + shown
	}
	return shown
}
