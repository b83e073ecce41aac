package model_test

import (
	"fmt"

	"pgregory.net/rapid"

	"rollcall/service/period"
	"rollcall/service/query"
)

var units = []period.Unit{period.Daily, period.Weekly, period.Monthly}

// query draws any query, with operators and functions up to depth deep.
func (w *world) query(t *rapid.T, depth int) query.Expr {
	if w.sampled() && rarely(t, "sample", 3) {
		return drawSample(t)
	}
	switch evenly(t, "form", 12) {
	case 0:
		return query.Name{Name: pick(t, "tag", tags...)}
	case 1:
		match := query.Match{Dimension: "city", Negated: rapid.Bool().Draw(t, "negated")}
		for range 1 + evenly(t, "values", 3) {
			match.Values = append(match.Values, query.Value{Text: w.cities[evenly(t, "city", len(w.cities))]})
		}
		return match
	case 2:
		return pick[query.Expr](t, "everyone", query.Has{Dimension: "city"}, query.All{})
	case 3:
		if a, b := pick(t, "id", numbers...), pick(t, "id", numbers...); !w.textIDs {
			return query.IDRange{From: min(a, b), To: max(a, b)}
		}
	}
	return w.dated(t, depth)
}

// dated draws a query with an event in it.
func (w *world) dated(t *rapid.T, depth int) query.Expr {
	if depth == 0 || !rapid.Bool().Draw(t, "compound") && rapid.Bool().Draw(t, "simple") {
		if len(w.keeping()) > 0 && !w.unfiltered && !rarely(t, "plain", 3) {
			return w.ofOccurrences(t, pick(t, "event", w.keeping()...))
		}
		if rarely(t, "family", 8) {
			return query.Family{Prefix: "page:"}
		}
		if len(w.audiences) > 0 && rarely(t, "audience", 6) {
			return query.Name{Name: pick(t, "audience", w.audiences...)}
		}
		return query.Name{Name: pick(t, "event", events...)}
	}
	x := w.dated(t, depth-1)
	switch evenly(t, "form", 11) {
	case 0:
		return query.Not{X: x}
	case 1, 2:
		return w.during(t, x)
	case 3:
		return query.First{X: x, Unit: pick(t, "unit", units...)}
	case 4:
		if !rarely(t, "period at hand", 3) {
			x = w.during(t, x)
		}
		tally := query.Tally{X: x, Unit: pick(t, "unit", units...), Test: test(t)}
		if tally.Unit != period.Daily { // or most would be refused as out of reach
			tally.Test.N /= 2
		}
		return tally
	case 5:
		return query.Streak{X: x, Test: test(t)}
	case 6:
		funnel := query.Funnel{Steps: []query.Expr{x}, Window: pick(t, "window", 1, 0, 2, 3, 14)}
		for range 1 + evenly(t, "steps", 3) {
			funnel.Steps = append(funnel.Steps, w.laterStep(t, min(1, depth-1)))
		}
		return funnel
	case 7:
		return w.after(t, x, min(1, depth-1))
	}
	terms := []query.Expr{x, w.query(t, depth-1)}
	if rarely(t, "third term", 4) {
		terms = append(terms, query.Not{X: w.query(t, 0)})
	}
	return query.Group{Operator: pick(t, "operator", query.Or, query.And, query.Xor), Terms: rapid.Permutation(terms).Draw(t, "terms")}
}

// laterStep has no {}, since the model cannot tell in general whether two of them rule each other out.
func (w *world) laterStep(t *rapid.T, depth int) query.Expr {
	defer func(was bool) { w.unfiltered = was }(w.unfiltered)
	w.unfiltered = true
	return w.query(t, depth)
}

var comparisons = []query.Comparison{query.AtLeast, query.Equal, query.NotEqual, query.Below, query.AtMost, query.Above}

func test(t *rapid.T) query.Test {
	return query.Test{Comparison: comparisons[evenly(t, "comparison", len(comparisons))], N: pick(t, "n", 1, 2, 0, 3, 4)}
}

func (w *world) during(t *rapid.T, x query.Expr) query.Expr {
	day := w.day(t)
	periods := []string{
		day.String(), period.Weekly.Label(day), period.Monthly.Label(day), fmt.Sprint(day-3, "..", day+1),
		"today", "yesterday", "last 7d", "today-2w..yesterday", query.Ever, query.Ever, period.Hour{Day: day, Clock: 1}.String(),
	}
	return query.During{X: x, Period: query.Period{Text: periods[evenly(t, "period", len(periods))]}}
}

// depth is less in a store with a long history, where the model is slow.
func (w *world) depth() int {
	if w.Today()-period.DayOf(w.start) > 100 {
		return 1
	}
	return 3
}

// reread is a query as the service sees it, with groups of one operator run together.
func reread(t *rapid.T, q query.Expr) query.Expr {
	parsed, err := query.Parse(q.String())
	must(t, err)
	return parsed
}
