package sample

import (
	"testing"

	"rollcall/service/internal/bitmap"
)

func TestTheCausesHaveTheirEffects(t *testing.T) {
	users, days := history(200_000, 120, 1, afternoon)
	gain := func(event Event) (mean float64) {
		for start := 80; start < 110; start++ {
			cohort, did, back := days[start].Events[Register], days[start].Events[event], days[start+7].Events[Signin]
			mean += (part(did, back) - part(cohort.Without(did), back)) / 30
		}
		return mean
	}
	between(t, "what following adds to day 7", gain(Follow), 0.25, 0.4)
	between(t, "what a crash adds to day 7", gain(Crash), -0.2, -0.08)
	between(t, "what the tutorial adds to day 7", gain(Tutorial), -0.01, 0.01)

	var ordered bitmap.Set
	for _, day := range days[90:] {
		ordered = bitmap.Union(ordered, day.Events[Order])
	}
	a, b := users.with(Variant, "A"), users.with(Variant, "B")
	between(t, "the share in A", part(users.All, a), 0.497, 0.503)
	between(t, "the share in B", part(users.All, b), 0.497, 0.503)
	between(t, "orders in B against A", part(b, ordered)/part(a, ordered), 1.08, 1.13)
}
