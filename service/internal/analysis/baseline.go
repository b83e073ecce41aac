package analysis

import (
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/input"
	"rollcall/service/message"
	"rollcall/service/period"
)

// Comparison says which earlier days a result is set against.
type Comparison struct {
	With Baseline     `json:"with"`
	Days period.Range `json:"days"`
}

// Baseline is a way to find the earlier days of a comparison.
type Baseline string

// The baselines. All but the last are also values of the parameter compare, which for that one is the day itself.
const (
	PreviousPeriod Baseline = "previous" // as many periods, just before the range
	WeekBefore     Baseline = "week"     // the same days, 7 days earlier
	YearBefore     Baseline = "year"     // the same dates or months a year earlier, or the weeks 52 earlier
	FromDay        Baseline = "day"      // as many periods, from a chosen day on
)

// NotCompared is the value of the parameter compare that asks for no earlier days.
const NotCompared = "none"

// Adjoins reports whether the earlier days are those just before the range. So they are in an answer that was frozen
// without a Comparison.
func (c *Comparison) Adjoins() bool { return c == nil || c.With == PreviousPeriod }

// Range is Days, or nil if nothing is compared.
func (c *Comparison) Range() *period.Range {
	if c == nil {
		return nil
	}
	return &c.Days
}

const weeksInYear = 52

// baseline moves the periods of a question's range to those that they are compared with. The zero one compares nothing.
type baseline struct {
	with Baseline
	unit period.Unit
	// back is how many units earlier they lie, unless that is a year.
	back int
}

// parseBaseline reads the parameter compare, for a range that is cut into days, weeks or months.
func (q *Question) parseBaseline(text string, unit period.Unit) (b baseline, err error) {
	b = baseline{with: Baseline(strings.ToLower(input.Normalize(text))), unit: unit}
	switch b.with {
	case "", NotCompared:
		return baseline{}, nil
	case PreviousPeriod:
		b.back = len(unit.Split(q.days))
		return b, nil
	case WeekBefore:
		if unit == period.Monthly {
			return b, fault.Invalid("compare", "a month cannot be set against a week before; compare with the previous period or last year, or take a shorter unit")
		}
		b.back = len(unit.Split(period.Weekly.Of(q.days.From)))
	case YearBefore:
	default:
		return q.baselineFrom(text, unit)
	}
	if b.over(q.days).From < period.Calendar().From {
		return b, fault.Invalid("compare", "the days to compare with would begin before %s", period.Calendar().From)
	}
	return b, nil
}

// baselineFrom reads the first day of the other range.
func (q *Question) baselineFrom(text string, unit period.Unit) (baseline, error) {
	text = input.Normalize(text)
	typed, err := period.Parse(text, q.Anchor)
	if err != nil && strings.ContainsAny(text, "0123456789") {
		return baseline{}, fault.InField("compare", err)
	} else if err != nil {
		return baseline{}, fault.Invalid("compare", "%s is previous, week, year, none or the first day of the other range, such as 2026-02-17; not %.40q", message.Field("compare"), text)
	}
	if typed.From >= q.days.From {
		return baseline{}, fault.Invalid("compare", "the other range must begin before this one, which begins on %s; %s is not earlier", q.days.From, typed.From)
	}
	b := baseline{FromDay, unit, len(unit.Split(period.Range{From: typed.From, To: q.days.From - 1}))}
	if days := b.over(q.days); typed.From != days.From || typed.To != days.To && typed.To > unit.Of(typed.From).To {
		q.Remark(message.New("The other range is taken to be as many whole %s as this one, from %s to %s.", unit.Nouns(), days.From, days.To))
	}
	return b, nil
}

func (b baseline) compares() bool { return b.with != "" }

// period is what the period of the baseline's unit that holds a day is compared with.
func (b baseline) period(day period.Day) period.Range {
	switch {
	case b.with != YearBefore:
		day = b.unit.Add(day, -b.back)
	case b.unit == period.Weekly:
		day = b.unit.Add(day, -weeksInYear)
	default:
		day = period.Monthly.Add(day, -12) // which makes 29 February the 28th
	}
	return b.unit.Of(day)
}

// periods runs from what the first of some whole periods is compared with to what the last is.
func (b baseline) periods(days period.Range) period.Range {
	return period.Range{From: b.period(days.From).From, To: b.period(days.To).To}
}

// over is what some whole periods are compared with, if they are taken as one.
func (b baseline) over(days period.Range) period.Range {
	earlier := b.periods(days)
	if b.with == YearBefore && b.unit == period.Daily && days == period.Monthly.Of(days.From) {
		return period.Monthly.Of(earlier.From) // February, with its leap day
	}
	return earlier
}

// comparison is the Compared of a result that takes some days as one.
func (b baseline) comparison(days period.Range) *Comparison {
	return &Comparison{b.with, b.over(days)}
}

// pointwise is the Compared of a result that sets each period against its own. It remarks on a leap day that has none.
func (q *Question) pointwise(b baseline) *Comparison {
	earlier := b.periods(q.days)
	if b.with == YearBefore && b.unit == period.Daily {
		if hasLeapDay(q.days) {
			q.Remark(message.New("29 February is set against the 28th of the year before."))
		}
		if hasLeapDay(earlier) {
			q.Remark(message.New("No day is set against 29 February of the year before."))
		}
	}
	return &Comparison{b.with, earlier}
}

func hasLeapDay(days period.Range) bool {
	for year := days.From.UTC().Year(); year <= days.To.UTC().Year(); year++ {
		if last := period.Date(year, 3, 0); last.UTC().Day() == 29 && days.Contains(last) {
			return true
		}
	}
	return false
}
