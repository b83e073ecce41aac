package period_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"rollcall/service/period"
)

// page is one day of a tear-off calendar, which is made without package time.
type page struct {
	year, month, day int
	week             string
}

func (p page) label(unit period.Unit) string {
	switch unit {
	case period.Weekly:
		return p.week
	case period.Monthly:
		return fmt.Sprintf("%d-%02d", p.year, p.month)
	default:
		return fmt.Sprintf("%d-%02d-%02d", p.year, p.month, p.day)
	}
}

func monthLength(year, month int) int {
	if month == 2 && year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		return 29
	}
	return []int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month-1]
}

// pages lists the days from Monday 1900-01-01 to the end of 2200.
func pages() []page {
	var all []page
	for year := 1900; year <= 2200; year++ {
		for month := 1; month <= 12; month++ {
			for day := 1; day <= monthLength(year, month); day++ {
				all = append(all, page{year: year, month: month, day: day})
			}
		}
	}
	// A week belongs to the year of its Thursday.
	weeks := map[int]int{}
	for monday := 0; monday+7 <= len(all); monday += 7 {
		year := all[monday+3].year
		weeks[year]++
		for i := range 7 {
			all[monday+i].week = fmt.Sprintf("%d-W%02d", year, weeks[year])
		}
	}
	return all
}

func TestEveryPeriodOfTheCalendar(t *testing.T) {
	all, calendar := pages(), period.Calendar()
	for _, unit := range []period.Unit{period.Hourly, period.Daily, period.Weekly, period.Monthly} {
		var want []period.Range
		previous := ""
		for i, p := range all {
			d := calendar.From + period.Day(i)
			if label := p.label(unit); label == previous {
				want[len(want)-1].To = d
			} else if calendar.Contains(d) {
				want, previous = append(want, period.Range{From: d, To: d}), label
			} else {
				break
			}
		}
		if !slices.Equal(unit.Split(calendar), want) {
			t.Errorf("the calendar is split wrongly by %s", unit)
		}
		for _, r := range want {
			for d := r.From; d <= r.To; d++ {
				if label := all[d-calendar.From].label(unit); unit.Of(d) != r || unit.Label(d) != label {
					t.Fatalf("the %s of %s is %s, labelled %s; want %s", unit, d, unit.Of(d), unit.Label(d), label)
				}
			}
		}
	}
}

func TestAdd(t *testing.T) {
	all, first := pages(), period.Calendar().From
	rapid.Check(t, func(t *rapid.T) {
		start, n := rapid.IntRange(2000, 100000).Draw(t, "start"), rapid.IntRange(-50, 50).Draw(t, "n")
		// A run of days always holds the end of a month, where days are clamped.
		for i := start; i < start+62; i++ {
			months := all[i].year*12 + all[i].month - 1 + n
			moved := page{year: months / 12, month: months%12 + 1}
			moved.day = min(all[i].day, monthLength(moved.year, moved.month))
			for unit, want := range map[period.Unit]page{period.Daily: all[i+n], period.Weekly: all[i+7*n], period.Monthly: moved} {
				d := first + period.Day(i)
				if got := unit.Add(d, n); got.String() != want.label(period.Daily) {
					t.Fatalf("%s plus %d %ss = %s, want %s", d, n, unit, got, want.label(period.Daily))
				}
			}
		}
	})
}

func TestPartsOfPeriodsCountWhole(t *testing.T) {
	r := period.Range{From: day(t, "2020-12-31"), To: day(t, "2021-01-04")}
	for unit, want := range map[period.Unit]string{
		period.Weekly:  "2020-12-28..2021-01-10 [2020-W53 2021-W01]",
		period.Monthly: "2020-12-01..2021-01-31 [2020-12 2021-01]",
	} {
		if got := fmt.Sprint(unit.Widen(r), unit.Split(r)); got != want {
			t.Errorf("by %s: %s, want %s", unit, got, want)
		}
	}
}
