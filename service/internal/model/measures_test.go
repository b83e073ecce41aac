package model_test

import (
	"math/big"
	"slices"

	"pgregory.net/rapid"

	"rollcall/service/amount"
	"rollcall/service/internal/model"
	"rollcall/service/period"
	"rollcall/service/query"
)

func parseAmount(t rapid.TB, text string) amount.Amount {
	parsed, err := amount.Parse(text)
	must(t, err)
	return parsed
}

// keeping lists the events that keep anything of their occurrences.
func (w *world) keeping() []string {
	return slices.DeleteFunc(slices.Clone(events), func(name string) bool { return !w.Keeps(name).Times && len(w.Keeps(name).Properties) == 0 })
}

// counting lists the events that count times.
func (w *world) counting() []string {
	return slices.DeleteFunc(w.keeping(), func(name string) bool { return !w.Keeps(name).Times })
}

// ofOccurrences draws a {} or a threshold.
func (w *world) ofOccurrences(t *rapid.T, event string) query.Expr {
	if !w.Keeps(event).Times || rarely(t, "no threshold", 3) {
		return w.filtered(t, event)
	}
	measure := w.measure(t, event)
	if !rarely(t, "period at hand", 2) {
		measure.X = w.during(t, measure.X)
	}
	return query.Threshold{Measure: measure, Comparison: comparisons[evenly(t, "comparison", len(comparisons))], N: w.bound(t, measure)}
}

// bound is most often some user's total of the last days, or a millionth beside it.
func (w *world) bound(t *rapid.T, measure query.Measure) amount.Amount {
	totals := w.Totals(w.Measure(measure), model.Days(period.Range{From: w.Today() - period.Day(evenly(t, "days", 4)), To: w.Today()}), everyone)
	if len(totals) == 0 || rarely(t, "small bound", 3) {
		return amount.Whole(pick[int64](t, "bound", 1, 0, 2, 3))
	}
	bound := totals[evenly(t, "total", 256)*len(totals)/256]
	if measure.Amount != "" {
		bound = new(big.Rat).Add(bound, big.NewRat(pick[int64](t, "beside", 0, 0, 1, -1), 1e6))
	}
	return parseAmount(t, bound.FloatString(6))
}

func everyone(string) bool { return true }

// measure draws a times() or a sum() of the period at hand.
func (w *world) measure(t *rapid.T, event string) query.Measure {
	measure := query.Measure{X: query.Name{Name: event}}
	if amounts := w.Keeps(event).Amounts; len(amounts) > 0 && !rarely(t, "times", 4) {
		measure.Amount = amounts[evenly(t, "amount", len(amounts))]
	}
	if rarely(t, "filtered", 3) {
		measure.X = w.filtered(t, event)
	}
	return measure
}

// filtered is the bare event if that has no properties.
func (w *world) filtered(t *rapid.T, event string) query.Expr {
	if len(w.Keeps(event).Properties) == 0 {
		return query.Name{Name: event}
	}
	return query.Filtered{Event: event, Condition: w.condition(t, event, 2)}
}

func (w *world) condition(t *rapid.T, event string, depth int) query.Expr {
	switch form := evenly(t, "condition", 8); {
	case depth > 0 && form == 7:
		return query.Not{X: w.condition(t, event, depth-1)}
	case depth > 0 && form >= 5:
		terms := []query.Expr{w.condition(t, event, depth-1), w.condition(t, event, depth-1)}
		return query.Group{Operator: pick(t, "operator", query.And, query.Or, query.Xor), Terms: terms}
	}
	property := pick(t, "property", w.Keeps(event).Properties...)
	values := w.PropertyValues(event, property, period.Calendar())
	if len(values) == 0 || rarely(t, "has", 6) {
		return query.Has{Dimension: property}
	}
	match := query.Match{Dimension: property, Negated: rarely(t, "negated", 3)}
	for range 1 + evenly(t, "values", 2) {
		match.Values = append(match.Values, query.Value{Text: values[evenly(t, "value", len(values))]})
	}
	return match
}
