package model_test

import (
	"cmp"
	"slices"

	"pgregory.net/rapid"

	"rollcall/service"
)

// drawChosen draws the cities to which a split is limited, or nil for one that is not. The empty one stands for no value.
func (w *world) drawChosen(t *rapid.T) []string {
	if !rarely(t, "only", 2) {
		return nil
	}
	return rapid.SliceOfN(rapid.SampledFrom(w.values()), 1, 3).Draw(t, "chosen")
}

func spellChosen(cities []string) (only []string) {
	for _, city := range cities {
		only = append(only, cmp.Or(city, service.NoValue))
	}
	return only
}

// compareChosen wants rows for exactly the chosen cities, if there are any and the users are known.
func compareChosen(t *rapid.T, got *service.BreakdownResult, chosen []string) {
	t.Helper()
	if chosen == nil || got.Users.Count == nil {
		return
	}
	var shown []string
	for _, row := range got.Rows {
		shown = append(shown, orZero(row.Values[0]))
	}
	distinct := func(cities []string) []string { return slices.Compact(slices.Sorted(slices.Values(cities))) }
	if !slices.Equal(distinct(shown), distinct(chosen)) {
		t.Fatalf("the rows are of %q, want %q", shown, chosen)
	}
}
