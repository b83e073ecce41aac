package period

import (
	"fmt"
	"time"
)

// Hour is an hour on the wall clock. When the clocks go back, both passes of
// the repeated hour are the same Hour.
type Hour struct {
	Day   Day
	Clock int // 0 to 23
}

// HourOf returns the hour that t shows in its own location.
func HourOf(t time.Time) Hour { return Hour{DayOf(t), t.Hour()} }

// ParseHour reads an hour written as 2026-12-01T09, and reports whether text is one.
func ParseHour(text string) (Hour, bool) {
	t, err := time.Parse("2006-01-02T15", text)
	return HourOf(t), err == nil
}

func (h Hour) String() string { return fmt.Sprintf("%sT%02d", h.Day, h.Clock) }

// Hours lists the hours that the day has in a zone, without those the clocks skip.
func (d Day) Hours(zone *time.Location) []Hour {
	var hours []Hour
	end := (d + 1).Start(zone)
	// A change can leave as little as a quarter of an hour: Chatham jumps to 03:45.
	for t := d.Start(zone); t.Before(end); t = t.Add(15 * time.Minute) {
		if hour := HourOf(t); hour.Day == d && (len(hours) == 0 || hour.Clock > hours[len(hours)-1].Clock) {
			hours = append(hours, hour)
		}
	}
	return hours
}
