package chart

import (
	"github.com/a-h/templ"

	"rollcall/service/message"
)

// Estimate is one row of a Forest.
type Estimate struct {
	Name message.Message
	// Figure is the row's own number, and Finding the words beside its lift.
	Figure, Finding templ.Component
	// Lift, Low and High are fractions. A row without a lift has no mark, and one without bounds no line.
	Lift, Low, High *float64
	// Clear fills the mark, for a lift that chance does not explain.
	Clear bool
	// Words say the mark to those who cannot see it.
	Words message.Message
}

// widestLift is where the axis ends if a bound lies far beyond every lift, as it does with very few users.
const widestLift = 2

// liftAxis takes in zero, with some room on either side of it, and every estimate.
func liftAxis(rows []Estimate) axis {
	var lowest, highest, lift float64
	for _, row := range rows {
		for _, value := range []*float64{row.Lift, row.Low, row.High} {
			if value != nil {
				lowest, highest = min(lowest, *value), max(highest, *value)
			}
		}
		if row.Lift != nil {
			lift = max(lift, *row.Lift)
		}
	}
	highest = min(highest, max(widestLift, 2*lift))
	room := max(highest-lowest, 0.01) / 10
	return newAxis(Rates, min(lowest, -room), max(highest, room))
}

// across is how far from the left a value lies. One beyond the axis lies at its end.
func (a axis) across(value float64) string { return percent(min(100, 100-a.y(value))) }
