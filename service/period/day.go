// Package period is Rollcall's calendar: civil days and hours, ranges of days,
// and the units that cut a range into weeks or months. It counts in dates and
// never in multiples of 24 hours, which daylight saving would break.
package period

import (
	"time"
	_ "time/tzdata" // a store's zone must load on machines without a zone database

	"rollcall/service/fault"
)

// Day is a civil date, counted from 1970-01-01. Adding 1 gives the next day.
type Day int32

const secondsPerDay = 24 * 60 * 60

// Date returns the day of a date, normalising it as time.Date does.
func Date(year int, month time.Month, day int) Day {
	return Day(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// DayOf returns the date that t shows in its own location.
func DayOf(t time.Time) Day { return Date(t.Date()) }

// ParseDay reads a day written as 2026-12-01 or 2026-12-1.
func ParseDay(text string) (Day, error) {
	t, err := time.Parse("2006-1-2", text)
	if err != nil {
		return 0, fault.New(fault.InvalidInput, "%q is not a day of the calendar; write it like 2026-12-01", text)
	}
	return DayOf(t), nil
}

// UTC returns midnight UTC of the date, for formatting it or taking it apart.
func (d Day) UTC() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// Start returns the first instant of the day in a zone. A day that the zone
// skips starts with the next.
func (d Day) Start(zone *time.Location) time.Time { return d.At(0, 0, zone) }

// At returns when a zone's clocks first show a time on the day, or jump past it.
func (d Day) At(hour, minute int, zone *time.Location) time.Time {
	// time.Date may pick either side of a time that the clocks skip or repeat.
	wall := d.UTC().Add(time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute)
	shown := func(offset int) time.Time { return time.Unix(wall.Unix()-int64(offset), 0).In(zone) }
	_, before := wall.AddDate(0, 0, -1).In(zone).Zone()
	t := shown(before)
	_, after := t.Zone()
	if after == before {
		return t
	}
	if change, _ := t.ZoneBounds(); change.After(shown(after)) {
		return change
	}
	return shown(after)
}

func (d Day) String() string { return d.UTC().Format(time.DateOnly) }

// MarshalText writes the day as 2026-12-01.
func (d Day) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads what ParseDay reads.
func (d *Day) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDay(string(text))
	return err
}
