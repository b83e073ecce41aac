package chart

import (
	"context"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"rollcall/service/message"
	"rollcall/views/ui"
)

// Label is a name, and a form of it that fits beside a bar or over a column.
type Label struct{ Whole, Short string }

// A name of more than longName columns keeps its first and last characters, and those around each place where it parts from another name.
const (
	longName             = 48
	keptFirst, keptLast  = 15, 10
	keptBefore, keptFrom = 5, 10
	// leastCut is the fewest characters that are worth an ellipsis.
	leastCut = 4
)

// Labels shortens the long ones among some names so that they can still be told apart.
func Labels(names []string) []Label {
	labels, sorted := make([]Label, len(names)), slices.Compact(slices.Sorted(slices.Values(names)))
	shared := make([]int, len(sorted)) // the bytes that each name shares with the one before
	for i := 1; i < len(sorted); i++ {
		shared[i] = sharedStart(sorted[i-1], sorted[i])
	}
	for i, name := range names {
		if labels[i] = (Label{name, name}); uniseg.StringWidth(name) > longName {
			at, _ := slices.BinarySearch(sorted, name)
			before := slices.Clone(shared[1 : at+1])
			slices.Reverse(before)
			labels[i].Short = shorten(name, append(forks(before), forks(shared[at+1:])...))
		}
	}
	return labels
}

// LabelsOf is Labels for the names of some items, in the reader's language.
func LabelsOf[T any](ctx context.Context, items []T, name func(T) message.Message) []Label {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = ui.In(ctx, name(item))
	}
	return Labels(names)
}

func sharedStart(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// forks takes what ever more distant neighbours share with one another, and returns the bytes at which a name parts from them.
func forks(shared []int) (at []int) {
	for _, n := range shared {
		if len(at) == 0 || n < at[len(at)-1] {
			at = append(at, n)
		}
	}
	return at
}

func shorten(name string, forks []int) string {
	var starts []int // of the characters
	for characters := uniseg.NewGraphemes(name); characters.Next(); {
		from, _ := characters.Positions()
		starts = append(starts, from)
	}
	kept := make([]bool, len(starts))
	keep := func(from, to int) {
		for i := max(0, from); i < min(to, len(kept)); i++ {
			kept[i] = true
		}
	}
	keep(0, keptFirst)
	keep(len(kept)-keptLast, len(kept))
	for _, fork := range forks {
		at, _ := slices.BinarySearch(starts, fork)
		keep(at-keptBefore, at+keptFrom)
	}
	var short strings.Builder
	starts = append(starts, len(name))
	for from, to := 0, 0; from < len(kept); from = to {
		for to < len(kept) && kept[to] == kept[from] {
			to++
		}
		if kept[from] || to-from < leastCut {
			short.WriteString(name[starts[from]:starts[to]])
		} else {
			short.WriteString("…")
		}
	}
	return short.String()
}
