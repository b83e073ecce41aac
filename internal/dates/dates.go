// Package dates words days and times as pages show them. Each is a message, so
// a catalog gives its parts their order and their marks.
package dates

import (
	"fmt"
	"time"

	"rollcall/service/message"
	"rollcall/service/period"
)

// Day is 1 Dec 2026.
func Day(d period.Day) message.Message {
	year, month, day := d.UTC().Date()
	return message.Sense("day, month and year", "%d %s %d", day, shortMonths[month-1], year)
}

// LongDay is 1 December 2026.
func LongDay(d period.Day) message.Message {
	year, month, day := d.UTC().Date()
	return message.Sense("day, month and year", "%d %s %d", day, months[month-1], year)
}

// DayOfYear is 1 Dec.
func DayOfYear(d period.Day) message.Message {
	_, month, day := d.UTC().Date()
	return message.Sense("day and month", "%d %s", day, shortMonths[month-1])
}

// WithWeekday is Tue 1 Dec 2026.
func WithWeekday(d period.Day) message.Message {
	return message.Sense("weekday and date", "%s %s", ShortWeekday(d.UTC().Weekday()), Day(d))
}

// Month is Dec 2026.
func Month(d period.Day) message.Message {
	return message.Sense("month and year", "%s %d", shortMonths[d.UTC().Month()-1], d.UTC().Year())
}

// LongMonth is December 2026.
func LongMonth(d period.Day) message.Message {
	return message.Sense("month and year", "%s %d", months[d.UTC().Month()-1], d.UTC().Year())
}

// Days is a range that does not say its month or year twice: 1 – 7 Dec 2026.
func Days(r period.Range) message.Message {
	from, to := r.From.UTC(), r.To.UTC()
	switch {
	case r.From == r.To:
		return Day(r.To)
	case from.Year() != to.Year():
		return message.Sense("first and last date", "%s – %s", Day(r.From), Day(r.To))
	case from.Month() != to.Month():
		return message.Sense("days of one year", "%s – %s %d", DayOfYear(r.From), DayOfYear(r.To), to.Year())
	default:
		return message.Sense("days of one month", "%d – %d %s %d", from.Day(), to.Day(), shortMonths[to.Month()-1], to.Year())
	}
}

// Minute is 1 Dec 2026 15:04, in the time's own zone.
func Minute(t time.Time) message.Message { return at(Day(period.DayOf(t)), t.Format("15:04")) }

// Second is 1 Dec 2026 15:04:05.
func Second(t time.Time) message.Message { return at(Day(period.DayOf(t)), t.Format(time.TimeOnly)) }

// MinuteOfYear is 1 Dec 15:04.
func MinuteOfYear(t time.Time) message.Message {
	return at(DayOfYear(period.DayOf(t)), t.Format("15:04"))
}

// Clock is 09:00.
func Clock(hour period.Hour) string { return fmt.Sprintf("%02d:00", hour.Clock) }

// Hour is 1 Dec 2026, 09:00.
func Hour(hour period.Hour) message.Message {
	return message.Sense("date and time", "%s, %s", Day(hour.Day), Clock(hour))
}

// HourOfWeek is Tue 09:00.
func HourOfWeek(hour period.Hour) message.Message {
	return message.Sense("weekday and time", "%s %s", ShortWeekday(hour.Day.UTC().Weekday()), Clock(hour))
}

// DayOfLabel reads the day from the label of a day or an hour: 2026-12-01 or 2026-12-01T09.
func DayOfLabel(label string) period.Day {
	day, _ := period.ParseDay(label[:len(time.DateOnly)])
	return day
}

// Seconds is a length of time in the largest unit of which it has two or more, rounded down.
func Seconds(n int64) message.Message {
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	switch {
	case n < 2*minute:
		return message.Count(n, "second")
	case n < 2*hour:
		return message.Count(n/minute, "minute")
	case n < 2*day:
		return message.Count(n/hour, "hour")
	}
	return message.Count(n/day, "day")
}

func at(day message.Message, clock string) message.Message {
	return message.Sense("date and time", "%s %s", day, clock)
}
