package analysis

import (
	"cmp"
	"slices"

	"rollcall/service"
)

// changesOnTile is how many values of a comparison a dashboard lists.
const changesOnTile = 8

// largestChangesFirst sorts the rows of a comparison. Those that moved most in the same direction as the total come first.
func largestChangesFirst(r *service.BreakdownResult) []service.BreakdownRow {
	way := int64(1)
	if countChange(*r.Previous, r.Users) > 0 {
		way = -1
	}
	return slices.SortedStableFunc(slices.Values(r.Rows), func(a, b service.BreakdownRow) int {
		return cmp.Compare(way*countChange(*a.Previous, a.Number), way*countChange(*b.Previous, b.Number))
	})
}

// inBrackets takes what percentChange returns, and puts the text in brackets if there is any.
func inBrackets(percent, _ string) string {
	if percent == "" {
		return ""
	}
	return " (" + percent + ")"
}
