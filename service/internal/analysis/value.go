package analysis

import (
	"cmp"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/table"
)

// MetricForm says what sort of number a metric is, with its saved formulas opened, so that it can be shown in a fitting way.
type MetricForm string

// The forms.
const (
	CountForm  MetricForm = "count"  // whole: users and times, also added and multiplied
	AmountForm MetricForm = "amount" // anything else with a sum in it, such as revenue per user
	ShareForm  MetricForm = "share"  // users over users, which reads best as a percentage
	RatioForm  MetricForm = "ratio"  // any other number, such as times per user
)

// Value is what a metric comes to: a decimal, or null after a division by zero and where the data is missing or yet
// to come. A sum has exactly its digits, and a quotient that does not end has at least 20 significant ones. The zero Value
// stands where no metric was asked, and JSON leaves it out.
type Value struct {
	// json is the value as JSON has it.
	json string
}

var null = Value{"null"}

// quotientDigits is enough for a reader who takes a quotient as a float64 to get the nearest one.
const quotientDigits = 20

// ValueOf writes a number down as results do. Nil gives null.
func ValueOf(number *big.Rat) Value {
	if number == nil {
		return null
	}
	places, exact := number.FloatPrec()
	if exact {
		return Value{number.FloatString(places)}
	}
	// The lengths tell the number of digits before the point, or one fewer.
	whole := len(new(big.Int).Abs(number.Num()).String()) - len(number.Denom().String())
	return Value{strings.TrimSuffix(strings.TrimRight(number.FloatString(max(quotientDigits-whole, 1)), "0"), ".")}
}

// fractionOf divides two counts. It is null when either is unknown, or the whole is 0.
func fractionOf(part, whole *int64) Value {
	if part == nil || OrZero(whole) == 0 {
		return null
	}
	return ValueOf(big.NewRat(*part, *whole))
}

// perUser is null without users.
func perUser(total *big.Rat, users int64) Value {
	if users == 0 {
		return null
	}
	return ValueOf(new(big.Rat).Quo(total, new(big.Rat).SetInt64(users)))
}

// quotient divides two values. It is nil when either is, or the whole is 0.
func quotient(part, whole *big.Rat) *float64 {
	if part == nil || whole == nil || whole.Sign() == 0 {
		return nil
	}
	fraction, _ := new(big.Rat).Quo(part, whole).Float64()
	if math.IsInf(fraction, 0) { // which JSON cannot hold
		return nil
	}
	return &fraction
}

// compareKnown orders numbers, with nil below them all.
func compareKnown(a, b *big.Rat) int {
	switch {
	case a != nil && b != nil:
		return a.Cmp(b)
	case a != nil:
		return 1
	case b != nil:
		return -1
	}
	return 0
}

// IsZero reports whether no metric was asked. It is false for the number 0.
func (v Value) IsZero() bool { return v == Value{} }

// Equal reports whether two values are the same, as == does.
func (v Value) Equal(other Value) bool { return v == other }

// Known reports whether the value is a number.
func (v Value) Known() bool { return !v.IsZero() && v != null }

// String is the digits, such as -1234.5, with no exponent and no zeros at the end of the fraction. It is empty if the value is not known.
func (v Value) String() string {
	if !v.Known() {
		return ""
	}
	return v.json
}

// Rat is the number, or nil if it is not known.
func (v Value) Rat() *big.Rat {
	number, _ := new(big.Rat).SetString(v.String())
	return number
}

// Float is the nearest float64, for drawing, or nil if the value is not known.
func (v Value) Float() *float64 {
	number, err := strconv.ParseFloat(v.String(), 64)
	if err != nil {
		return nil
	}
	return &number
}

// Cell is the value in a table, which is blank if it is not known. Its String is the value for people: 1,234.5.
func (v Value) Cell() table.Cell { return table.Decimal(v.String()) }

// MarshalJSON gives a number or null.
func (v Value) MarshalJSON() ([]byte, error) { return []byte(cmp.Or(v.json, null.json)), nil }

var valueJSON = regexp.MustCompile(`^(null|-?\d+(\.\d+)?)$`)

// UnmarshalJSON reads what MarshalJSON gives.
func (v *Value) UnmarshalJSON(data []byte) error {
	if !valueJSON.Match(data) {
		return fault.New(fault.InvalidInput, "%.40q is not a decimal number, such as 19.90 or -5", string(data))
	}
	v.json = string(data)
	return nil
}
