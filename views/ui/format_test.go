package ui_test

import (
	"testing"

	"rollcall/service/period"
	"rollcall/views/ui"
)

func TestRateNeverRoundsToNoneOrAll(t *testing.T) {
	for rate, want := range map[float64]string{0: "0.0%", 0.0004: "<0.1%", 0.4123: "41.2%", 0.9996: ">99.9%", 1: "100%"} {
		if got := ui.Rate(&rate); got != want {
			t.Errorf("Rate(%v) = %q, want %q", rate, got, want)
		}
	}
}

func TestDaysSaysNothingTwice(t *testing.T) {
	for text, want := range map[string]string{
		"2026-12-01": "1 Dec 2026",
		"2026-12":    "1 – 31 Dec 2026",
		"2026-W49":   "30 Nov – 6 Dec 2026",
		"2026-W53":   "28 Dec 2026 – 3 Jan 2027",
	} {
		days, err := period.Parse(text, 0)
		if got := ui.Days(days); err != nil || got != want {
			t.Errorf("Days(%s) = %q, %v; want %q", text, got, err, want)
		}
	}
}
