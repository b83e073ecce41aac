package builder

import (
	"slices"
	"strings"

	"golang.org/x/text/width"

	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/fault"
	"rollcall/service/query"
)

// Measured reports whether the row tests how often or how much.
func (r Row) Measured() bool { return r.Unit == Times || r.Unit == Sum }

// setMeasure makes the row test the sum of an amount, or for a blank one the times.
func (r *Row) setMeasure(amount string) {
	if r.Unit, r.Amount = Sum, amount; amount == "" {
		r.Unit = Times
	}
}

// measurable reports whether a name keeps all that the row's test needs.
func (r Row) measurable(name service.Name) bool {
	return !r.Measured() || r.Unit == Times && name.Times || slices.Contains(name.Amounts.All(), r.Amount)
}

// TestChoice is the row's value in its menu of tests. A test of how often or how much is one choice, such as "> sum revenue",
// so that it can be found without first choosing a test of days.
func (r Row) TestChoice() string {
	if !r.Measured() {
		return string(r.Test)
	}
	return strings.TrimSpace(string(r.Test) + " " + r.Unit + " " + r.Amount)
}

// chooseTest is the reverse of TestChoice. It reports whether the choice says what is counted.
func (r *Row) chooseTest(choice string) (measured bool) {
	test, measure, _ := strings.Cut(choice, " ")
	amount, summed := strings.CutPrefix(measure, Sum+" ")
	switch {
	case summed:
		r.setMeasure(amount)
	case measure == Times:
		r.setMeasure("")
	default:
		test = choice
	}
	r.Test = query.Comparison(test)
	return r.Measured()
}

func (r Row) threshold(at Place, x query.Expr) (query.Expr, error) {
	text := width.Fold.String(r.N)
	n, err := amount.Parse(text)
	if _, places, _ := strings.Cut(text, "."); err != nil || len(strings.TrimRight(places, "0")) > amount.Places {
		return nil, fault.Invalid(at.Param("n"), "write a number such as 100 or 19.9, with no commas or unit and at most %d decimal places, not %.40q", amount.Places, r.N)
	}
	return query.Threshold{Measure: query.Measure{X: x, Amount: r.Amount}, Comparison: r.Test, N: n}, nil
}
