package dates_test

import (
	"testing"

	"rollcall/internal/dates"
	"rollcall/service/period"
)

func TestDaysSaysNothingTwice(t *testing.T) {
	for text, want := range map[string]string{
		"2026-12-01": "1 Dec 2026",
		"2026-12":    "1 – 31 Dec 2026",
		"2026-W49":   "30 Nov – 6 Dec 2026",
		"2026-W53":   "28 Dec 2026 – 3 Jan 2027",
	} {
		days, err := period.Parse(text, 0)
		if got := dates.Days(days).String(); err != nil || got != want {
			t.Errorf("Days(%s) = %q, %v; want %q", text, got, err, want)
		}
	}
}
