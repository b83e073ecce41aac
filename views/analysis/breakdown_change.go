package analysis

import (
	"cmp"
	"slices"

	"rollcall/service"
)

// changesOnTile is how many values of a comparison a dashboard lists.
const changesOnTile = 8

// gain is how many users a number has more than an earlier one, or 0 if either is unknown.
func gain(before, after service.Number) int64 {
	if before.Count == nil || after.Count == nil {
		return 0
	}
	return *after.Count - *before.Count
}

// movers is the rows of a comparison. Those that moved most, the way that the whole did, come first.
func movers(r *service.BreakdownResult) []service.BreakdownRow {
	way := int64(1)
	if gain(*r.Previous, r.Users) > 0 {
		way = -1
	}
	return slices.SortedStableFunc(slices.Values(r.Rows), func(a, b service.BreakdownRow) int {
		return cmp.Compare(way*gain(*a.Previous, a.Number), way*gain(*b.Previous, b.Number))
	})
}

// percentChange is empty for a change from none, or from or to an unknown number.
func percentChange(before, after service.Number) (text, class string) {
	if barLength(before) == 0 || after.Count == nil {
		return "", ""
	}
	return change(barLength(after)/barLength(before)-1, after.State, before.State)
}

func inBrackets(percent, _ string) string {
	if percent == "" {
		return ""
	}
	return " (" + percent + ")"
}
