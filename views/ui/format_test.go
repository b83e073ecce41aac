package ui_test

import (
	"testing"

	"rollcall/views/ui"
)

func TestRateNeverRoundsToNoneOrAll(t *testing.T) {
	for rate, want := range map[float64]string{0: "0.0%", 0.0004: "<0.1%", 0.4123: "41.2%", 0.9996: ">99.9%", 1: "100%"} {
		if got := ui.Rate(&rate); got != want {
			t.Errorf("Rate(%v) = %q, want %q", rate, got, want)
		}
	}
}
