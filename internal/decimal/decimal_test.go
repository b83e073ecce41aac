package decimal_test

import (
	"fmt"
	"testing"

	"rollcall/internal/decimal"
)

func TestHalvesRoundAwayFromZero(t *testing.T) {
	for _, c := range []struct {
		value  float64
		places int
		want   string
	}{{1.005, 2, "1.01"}, {2.25, 1, "2.3"}, {-2.25, 1, "-2.3"}, {2.5, 0, "3"}, {1.0049999, 2, "1.00"}, {9.95, 1, "10.0"}, {1e21, 0, "1000000000000000000000"}} {
		if got := decimal.Fixed(c.value, c.places); got != c.want {
			t.Errorf("Fixed(%v, %d) = %s, want %s", c.value, c.places, got, c.want)
		}
	}
}

func TestPercentAgreesWithWholeNumbers(t *testing.T) {
	for _, whole := range []int{16, 200, 400, 2000, 3000, 4_000_000_000} {
		for part := range 3001 {
			tenths := (2000*part + whole) / (2 * whole)
			if got, want := decimal.Percent(float64(part)/float64(whole)), fmt.Sprintf("%d.%d%%", tenths/10, tenths%10); got != want {
				t.Fatalf("%d of %d is %s, want %s", part, whole, got, want)
			}
		}
	}
}
