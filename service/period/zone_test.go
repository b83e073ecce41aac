package period_test

import (
	"slices"
	"testing"
	"time"

	"rollcall/service/period"
)

func zone(t *testing.T, name string) *time.Location {
	t.Helper()
	location, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return location
}

func TestDaysWhenClocksChange(t *testing.T) {
	for _, c := range []struct {
		zone, day, start string
		length           time.Duration
		hours            int
	}{
		{"Asia/Shanghai", "2026-12-01", "2026-12-01T00:00:00+08:00", 24 * time.Hour, 24},
		{"America/New_York", "2024-03-10", "2024-03-10T00:00:00-05:00", 23 * time.Hour, 23},
		{"America/New_York", "2024-11-03", "2024-11-03T00:00:00-04:00", 25 * time.Hour, 24},
		// No midnight, west and east of Greenwich.
		{"America/Sao_Paulo", "2018-11-04", "2018-11-04T01:00:00-02:00", 23 * time.Hour, 23},
		{"America/Havana", "2024-03-10", "2024-03-10T01:00:00-04:00", 23 * time.Hour, 23},
		{"Asia/Beirut", "2024-03-31", "2024-03-31T01:00:00+03:00", 23 * time.Hour, 23},
		// Two midnights, likewise.
		{"America/Havana", "2024-11-03", "2024-11-03T00:00:00-04:00", 25 * time.Hour, 24},
		{"Asia/Amman", "2021-10-29", "2021-10-29T00:00:00+03:00", 25 * time.Hour, 24},
		// Half an hour.
		{"Australia/Lord_Howe", "2024-10-06", "2024-10-06T00:00:00+10:30", 23*time.Hour + 30*time.Minute, 24},
		{"Australia/Lord_Howe", "2024-04-07", "2024-04-07T00:00:00+11:00", 24*time.Hour + 30*time.Minute, 24},
		// From 02:45 to 03:45.
		{"Pacific/Chatham", "2024-09-29", "2024-09-29T00:00:00+12:45", 23 * time.Hour, 24},
		// A day that never was.
		{"Pacific/Apia", "2011-12-29", "2011-12-29T00:00:00-10:00", 24 * time.Hour, 24},
		{"Pacific/Apia", "2011-12-30", "2011-12-31T00:00:00+14:00", 0, 0},
	} {
		d, in := day(t, c.day), zone(t, c.zone)
		start := d.Start(in)
		length, hours := (d + 1).Start(in).Sub(start), len(d.Hours(in))
		if got := start.Format(time.RFC3339); got != c.start || length != c.length || hours != c.hours {
			t.Errorf("%s in %s starts at %s, lasts %s and has %d hours; want %s, %s and %d",
				c.day, c.zone, got, length, hours, c.start, c.length, c.hours)
		}
	}
}

// The model watches the wall clock, a minute at a time, round every change of it.
func TestZonesAgainstTheWallClock(t *testing.T) {
	for _, name := range []string{
		"America/New_York", "America/Sao_Paulo", "America/Havana", "America/St_Johns", "America/Nuuk", "Atlantic/Azores",
		"Europe/London", "Africa/Cairo", "Asia/Amman", "Asia/Beirut", "Asia/Shanghai", "Asia/Kathmandu", "Asia/Pyongyang",
		"Australia/Lord_Howe", "Pacific/Apia", "Pacific/Chatham", "Pacific/Kiritimati", "Antarctica/Casey", "Antarctica/Troll",
	} {
		in := zone(t, name)
		_, change := time.Date(1985, 1, 1, 0, 0, 0, 0, in).ZoneBounds()
		for !change.IsZero() && change.Year() < 2030 {
			watchClock(t, change)
			// On the last day of a leap year, ZoneBounds can give an end that is not after its receiver.
			_, change = change.Add(48 * time.Hour).ZoneBounds()
		}
	}
}

func watchClock(t *testing.T, change time.Time) {
	in, middle := change.Location(), period.DayOf(change)
	var starts [3]time.Time
	var hours [3][]period.Hour
	for now := change.Add(-50 * time.Hour); now.Sub(change) < 50*time.Hour; now = now.Add(time.Minute) {
		hour := period.HourOf(now)
		for i := range starts {
			d := middle - 1 + period.Day(i)
			if starts[i].IsZero() && hour.Day >= d {
				starts[i] = now
			}
			if hour.Day == d && !slices.Contains(hours[i], hour) {
				hours[i] = append(hours[i], hour)
			}
		}
	}
	for i := range starts {
		d := middle - 1 + period.Day(i)
		if got := d.Start(in); !got.Equal(starts[i]) {
			t.Errorf("%s in %s starts at %s, want %s", d, in, got, starts[i])
		}
		if got := d.Hours(in); !slices.Equal(got, hours[i]) {
			t.Errorf("%s in %s has the hours %v, want %v", d, in, got, hours[i])
		}
	}
}

func TestParseHour(t *testing.T) {
	hour, ok := period.ParseHour("2024-02-29T09")
	if want := (period.Hour{Day: day(t, "2024-02-29"), Clock: 9}); !ok || hour != want || hour.String() != "2024-02-29T09" {
		t.Errorf("got %v, %v", hour, ok)
	}
	for _, text := range []string{"", "2024-02-29", "2023-02-29T09", "2024-02-29T24", "2024-02-29T09:00"} {
		if hour, ok := period.ParseHour(text); ok {
			t.Errorf("%q was read as %v", text, hour)
		}
	}
}
