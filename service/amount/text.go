package amount

import (
	"encoding/json"
	"strconv"
	"strings"

	"rollcall/service/fault"
)

const (
	// storedDigits is the most digits before the point of one occurrence's amount. A longer number is likelier an id.
	storedDigits = 15
	// parsedDigits is the same for any amount that is read from text.
	parsedDigits = 30
	// longestText bounds the work of reading one.
	longestText = 100
)

// Limit is the least amount, with or without a minus, that one occurrence may not have: 10^15.
func Limit() Amount { return Whole(1_000_000_000_000_000) }

// Check refuses what one occurrence may not have as the amount of that name.
func (a Amount) Check(name string) error {
	if a.Abs().Compare(Limit()) < 0 {
		return nil
	}
	return fault.InField("amounts", fault.New(fault.OverLimit,
		"the amount %q is %s, and the limit is %d digits before the point, so that no sum can overflow", name, a.String(), storedDigits))
}

// Parse reads a plain decimal, such as -19.90, .5 or 1e3. It rounds to six places, with halves away from zero.
func Parse(text string) (Amount, error) {
	digits, negative := strings.CutPrefix(text, "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	var (
		exponent int64
		err      error
	)
	if at := strings.IndexAny(digits, "eE"); at >= 0 {
		exponent, err = strconv.ParseInt(digits[at+1:], 10, 16)
		digits = digits[:at]
	}
	whole, fraction, _ := strings.Cut(digits, ".")
	digits = whole + fraction
	if err != nil || digits == "" || len(text) > longestText || strings.ContainsFunc(digits, func(r rune) bool { return r < '0' || r > '9' }) {
		return Amount{}, fault.New(fault.InvalidInput, "%.40q is not a decimal number, such as 19.90 or -5", text)
	}
	if digits = strings.TrimLeft(digits, "0"); digits == "" {
		return Amount{}, nil
	}
	kept := len(digits) - len(fraction) + int(exponent) + Places
	if kept > parsedDigits+Places {
		return Amount{}, fault.New(fault.OverLimit, "%.40q has more than %d digits before the point", text, parsedDigits)
	}
	a := fromDigits(digits, kept)
	if negative {
		a = Amount{}.Minus(a)
	}
	return a, nil
}

// fromDigits takes the first kept digits, with zeros for those that are lacking, as millionths. The next digit rounds them.
func fromDigits(digits string, kept int) (a Amount) {
	for i := range kept {
		if a = a.Times(10); i < len(digits) {
			a = a.Plus(Millionths(int64(digits[i] - '0')))
		}
	}
	if kept >= 0 && kept < len(digits) && digits[kept] >= '5' {
		a = a.Plus(Millionths(1))
	}
	return a
}

// String gives exactly the amount's digits, with no exponent and no zeros at the end of its fraction.
func (a Amount) String() string {
	var text string
	if size := a.Abs(); size.high != 0 {
		text = a.Rat().FloatString(Places)
	} else if text = strconv.FormatUint(size.low/million, 10) + "." + strconv.FormatUint(million+size.low%million, 10)[1:]; a.high < 0 {
		text = "-" + text
	}
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}

// MarshalJSON gives a number.
func (a Amount) MarshalJSON() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalJSON takes a number, or a string that holds one. null changes nothing.
func (a *Amount) UnmarshalJSON(data []byte) (err error) {
	text := string(data)
	if text == "null" {
		return nil
	}
	if strings.HasPrefix(text, `"`) {
		if err := json.Unmarshal(data, &text); err != nil {
			return err
		}
	}
	*a, err = Parse(text)
	return err
}
