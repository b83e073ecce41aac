package data

import "testing"

func TestTimeToLiveTakesTheLargestUnit(t *testing.T) {
	t.Parallel()
	const day = 24 * 60 * 60
	for seconds, want := range map[int64]string{
		-1: "None", 0: "1 second left", 59: "59 seconds left", 119: "1 minute left", day - 1: "23 hours left", 6 * day: "6 days left",
		29 * day: "4 weeks left", 359 * day: "11 months left", 539 * day: "1 year left", 540 * day: "2 years left", 14_000 * day: "a long while left",
	} {
		if got := timeToLive(&seconds).String(); got != want {
			t.Errorf("%d seconds are %q, want %q", seconds, got, want)
		}
	}
}
