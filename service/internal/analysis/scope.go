package analysis

import (
	"cmp"

	"rollcall/internal/dates"
	"rollcall/service/fault"
	"rollcall/service/internal/input"
	"rollcall/service/period"
)

// Scope is the parameters that most analyses share.
type Scope struct {
	From  string `form:"from,omitempty" placeholder:"PERIOD" help:"First day: 2026-12-01, 2026-W49, 2026-12, today, yesterday, today-7d, last month, an ISO time or Unix milliseconds."`
	To    string `form:"to,omitempty" placeholder:"PERIOD" help:"Last day, in the same forms. Default: today."`
	Where string `form:"where,omitempty" placeholder:"QUERY" help:"Count only the users who match this query."`
}

// maxPeriods is the most hours, days, weeks or months along one side of a result.
const maxPeriods = 3_700

// span says how long a range is when from is left out.
type span struct {
	unit period.Unit
	// periods is 0 for a range that is whatever to names.
	periods int
}

var (
	// onlyTo makes the range whatever the parameter to names, which is today unless it is given.
	onlyTo     = span{unit: period.Daily}
	allHistory = span{period.Daily, period.Calendar().Len()}
)

// usualSpan is 30 days, 12 weeks or 12 months. Hours are those of to.
func usualSpan(unit period.Unit) span {
	switch unit {
	case period.Hourly:
		return onlyTo
	case period.Daily:
		return span{unit, 30}
	default:
		return span{unit, 12}
	}
}

// resolve gives the days of a range.
func resolve(ends dates.Ends, today period.Day, usual span) (period.Range, error) {
	days, err := period.Parse(cmp.Or(ends.To, "today"), today)
	if err != nil {
		return days, fault.InField("to", err)
	}
	if ends.From != "" {
		first, err := period.Parse(ends.From, today)
		if err != nil {
			return days, fault.InField("from", err)
		}
		days.From = first.From
	} else if usual.periods > 0 {
		days.From = max(usual.unit.Add(days.To, 1-usual.periods), period.Calendar().From)
	}
	if days.From > days.To {
		return days, fault.Invalid("from", "the range begins on %s, after it ends on %s", days.From, days.To)
	}
	return days, nil
}

// periodsOf cuts a range into the periods along one side of a result.
func periodsOf(days period.Range, unit period.Unit) ([]period.Range, error) {
	periods := unit.Split(days)
	if len(periods) > maxPeriods || unit == period.Hourly && 24*len(periods) > maxPeriods {
		return nil, fault.InField("from", fault.New(fault.OverLimit,
			"%s to %s has more than %d %s; narrow the range, or take a longer unit", days.From, days.To, maxPeriods, unit.Nouns()))
	}
	return periods, nil
}

func chooseUnit(text string) (period.Unit, error) {
	return input.OneOf("unit", text, period.Daily, period.Weekly, period.Monthly)
}
