package period

import (
	"fmt"
	"time"
)

// Unit is the length of the periods that a range is cut into.
type Unit string

// The units. Weeks are ISO weeks, which begin on Monday. The methods of Unit
// work on whole days, and treat Hourly as Daily.
const (
	Hourly  Unit = "hour"
	Daily   Unit = "day"
	Weekly  Unit = "week"
	Monthly Unit = "month"
)

var plurals = map[Unit]string{Hourly: "hours", Daily: "days", Weekly: "weeks", Monthly: "months"}

// Plural is the word for several of the unit, as in the query days(signin) >= 3.
func (u Unit) Plural() string { return plurals[u] }

// Of returns the whole period that holds the day.
func (u Unit) Of(d Day) Range {
	switch u {
	case Weekly:
		monday := d - Day((d.UTC().Weekday()+6)%7)
		return Range{monday, monday + 6}
	case Monthly:
		year, month, _ := d.UTC().Date()
		return Range{Date(year, month, 1), Date(year, month+1, 0)}
	default:
		return Range{d, d}
	}
}

// Add moves a day by n periods. A day that the target month lacks becomes its last.
func (u Unit) Add(d Day, n int) Day {
	switch u {
	case Weekly:
		return d + Day(7*n)
	case Monthly:
		year, month, day := d.UTC().Date()
		month += time.Month(n)
		return min(Date(year, month, day), Date(year, month+1, 0))
	default:
		return d + Day(n)
	}
}

// Widen extends a range to whole periods.
func (u Unit) Widen(r Range) Range { return Range{u.Of(r.From).From, u.Of(r.To).To} }

// Split lists the whole periods that a range touches.
func (u Unit) Split(r Range) []Range {
	var periods []Range
	for d := r.From; d <= r.To; d = u.Of(d).To + 1 {
		periods = append(periods, u.Of(d))
	}
	return periods
}

// Label names the period that holds the day: 2026-12-01, 2026-W49 or 2026-12.
func (u Unit) Label(d Day) string {
	switch u {
	case Weekly:
		year, week := d.UTC().ISOWeek()
		return fmt.Sprintf("%04d-W%02d", year, week)
	case Monthly:
		return d.UTC().Format("2006-01")
	default:
		return d.String()
	}
}
