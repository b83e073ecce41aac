package period_test

import (
	"testing"

	"rollcall/service/period"
)

func TestPeriodsAsPagesShowThem(t *testing.T) {
	today := period.Date(2026, 12, 25)
	for text, want := range map[string]string{
		"7 days":                   "2026-12-19..2026-12-25",
		"Last 1 week":              "2026-12-19..2026-12-25",
		"today - 2 days":           "2026-12-23",
		"Tue 1 Dec 2026":           "2026-12-01",
		"November 2026":            "2026-11",
		"1 – 8 Dec 2026":           "2026-12-01..2026-12-08",
		"30 Nov - 6 Dec 2026":      "2026-W49",
		"28 Dec 2026 – 3 Jan 2027": "2026-W53",
		"Nov 2026..yesterday":      "2026-11-01..2026-12-24",
	} {
		if days, err := period.Parse(text, today); err != nil || days.String() != want {
			t.Errorf("%s is %s, %v; want %s", text, days, err, want)
		}
	}
	for _, text := range []string{"31 Nov 2026", "8 – 1 Dec 2026", "0 days", "7 years"} {
		if days, err := period.Parse(text, today); err == nil {
			t.Errorf("%s is %s, want an error", text, days)
		}
	}
}
