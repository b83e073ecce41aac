package model

import (
	"math/big"
	"slices"

	"rollcall/service/query"
)

// Measure is what a times() or a sum() says, until the model next changes.
type Measure struct {
	// Meaning is the users who did it, but for those of whom no occurrence was kept: their total is unknown, not 0.
	Meaning
	// Of is a user's total in a period.
	Of func(user string, f Frame) *big.Rat
}

// Measure gives a times() or a sum() its meaning.
func (m *Model) Measure(measure query.Measure) Measure {
	x, frame := measure.X, func(f Frame) Frame { return f }
	during, fixed := x.(query.During)
	if fixed {
		_, frame = m.argument(during)
		x = during.X
	}
	filtered, ok := x.(query.Filtered)
	if !ok {
		filtered = query.Filtered{Event: x.(query.Name).Name, Condition: query.All{}}
	}
	e, facets := m.events[filtered.Event], append(facetsOf(filtered.Condition), facet{amount: measure.Amount})
	found := func(user string, f Frame) []occurrence {
		return m.occurrences(e, filtered.Condition, facets, user, frame(f))
	}
	result := Measure{
		Meaning: Meaning{
			Holds: func(user string, f Frame) bool {
				return slices.ContainsFunc(found(user, f), func(o occurrence) bool { return o.counted || measure.Amount != "" })
			},
			Rests: func(f Frame) Basis { return m.eventBasis(e, frame(f), facets...) },
		},
		Of: func(user string, f Frame) *big.Rat { return total(found(user, f), measure.Amount) },
	}
	if !fixed {
		result.events = []*event{e}
	}
	return result
}

func (m *Model) filtered(x query.Filtered) Meaning {
	e, facets := m.events[x.Event], facetsOf(x.Condition)
	return Meaning{
		Holds:  func(user string, f Frame) bool { return len(m.occurrences(e, x.Condition, facets, user, f)) > 0 },
		Rests:  func(f Frame) Basis { return m.eventBasis(e, f, facets...) },
		events: []*event{e},
	}
}

func facetsOf(condition query.Expr) (facets []facet) {
	query.Walk(condition, func(part query.Expr) bool {
		switch part := part.(type) {
		case query.Match:
			facets = append(facets, facet{property: part.Dimension})
		case query.Has:
			facets = append(facets, facet{property: part.Dimension})
		}
		return true
	})
	return facets
}

// occurrences takes none from a day that is missing for one of the facets.
func (m *Model) occurrences(e *event, condition query.Expr, facets []facet, user string, f Frame) (found []occurrence) {
	for date := f.From; date <= f.To; date++ {
		d := e.days[date]
		if d == nil || d.totals[user] == nil || m.over(d.deadline) || slices.ContainsFunc(facets, d.lacks) {
			continue
		}
		for _, o := range d.totals[user].occurrences {
			if o.meets(condition) {
				found = append(found, o)
			}
		}
	}
	return found
}

func (o occurrence) meets(condition query.Expr) bool {
	switch c := condition.(type) {
	case query.All:
		return true
	case query.Has:
		return o.properties[c.Dimension] != ""
	case query.Match:
		value := o.properties[c.Dimension]
		return value != "" && c.Negated != slices.ContainsFunc(c.Values, func(v query.Value) bool { return v.Text == value })
	case query.Not:
		return !o.meets(c.X)
	case query.Group:
		met := 0
		for _, term := range c.Terms {
			if o.meets(term) {
				met++
			}
		}
		return map[query.Operator]bool{query.And: met == len(c.Terms), query.Or: met > 0, query.Xor: met%2 == 1}[c.Operator]
	}
	panic("model: no meaning for {" + condition.String() + "}")
}

func total(occurrences []occurrence, amount string) *big.Rat {
	sum := new(big.Rat)
	for _, o := range occurrences {
		sum.Add(sum, o.adds(amount))
	}
	return sum
}

// threshold gives those who did nothing 0 times, and no sum.
func (m *Model) threshold(t query.Threshold) Meaning {
	measure := m.Measure(t.Measure)
	return m.remembered(Meaning{
		Holds: func(user string, f Frame) bool {
			order := measure.Of(user, f).Cmp(t.N.Rat())
			return passes(query.Test{Comparison: t.Comparison}, order) && (t.Measure.Amount == "" || measure.Holds(user, f))
		},
		Rests:  measure.Rests,
		events: measure.events,
	})
}

// Sum adds up the totals of the users of whom something holds.
func (m *Model) Sum(measure Measure, f Frame, holds func(user string) bool) *big.Rat {
	sum := new(big.Rat)
	for _, user := range m.Users(holds) {
		sum.Add(sum, new(big.Rat).Mul(measure.Of(user, f), big.NewRat(m.weight(user), 1)))
	}
	return sum
}

// Totals lists, from the least, the total of each user who did it and of whom something holds.
func (m *Model) Totals(measure Measure, f Frame, holds func(user string) bool) (totals []*big.Rat) {
	for _, user := range m.Users(func(user string) bool { return holds(user) && measure.Holds(user, f) }) {
		totals = append(totals, slices.Repeat([]*big.Rat{measure.Of(user, f)}, int(m.weight(user)))...)
	}
	slices.SortFunc(totals, (*big.Rat).Cmp)
	return totals
}
