package wording_test

import (
	"math/big"
	"testing"

	"rollcall/internal/wording"
)

func TestNumbersOfAnExperimentNeverReadAsOthers(t *testing.T) {
	near, nearer := big.NewRat(2001, 10_000), big.NewRat(2004, 10_000)
	for _, c := range []struct{ got, want string }{
		{wording.Lift(new(0.1074)), "+10.7%"},
		{wording.Lift(new(-0.000312)), "−0.0312%"},
		{wording.Lift(new(0.0)), "0.0%"},
		{wording.P(new(0.04996)), "0.049"},
		{wording.P(new(0.0)), "<0.001"},
		{wording.PDigits(0), "0.000001"},
		{wording.DigitsApart(true, near, nearer).Text(nearer), "20.04%"},
		{wording.DigitsApart(true, near, near).Text(near), "20.0%"},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}
