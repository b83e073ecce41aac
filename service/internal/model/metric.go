package model

import (
	"math/big"
	"slices"

	"rollcall/service/query"
)

// SaveFormula makes a name stand for a metric.
func (m *Model) SaveFormula(name string, metric query.Metric) { m.formulas[name] = metric }

// Figure is what a metric comes to in a period.
type Figure struct {
	// Value is nil after a division by zero.
	Value *big.Rat
	// Terms has the basis of each users(), times() and sum().
	Terms []Basis
}

// Evaluate works a metric out among the users of whom something holds.
func (m *Model) Evaluate(metric query.Metric, f Frame, holds func(user string) bool) Figure {
	switch e := metric.(type) {
	case query.Constant:
		return Figure{Value: e.Value.Rat()}
	case query.Formula:
		return m.Evaluate(m.formulas[e.Name], f, holds)
	case query.Users:
		x := m.Mean(e.X)
		return Figure{big.NewRat(m.Count(func(user string) bool { return holds(user) && x.Holds(user, f) }), 1), []Basis{x.Rests(f)}}
	case query.Measure:
		measure := m.Measure(e)
		return Figure{m.Sum(measure, f, holds), []Basis{measure.Rests(f)}}
	case query.Negative:
		return m.Evaluate(query.Arithmetic{Operation: query.Minus, Left: query.Constant{}, Right: e.X}, f, holds)
	case query.Arithmetic:
		a, b := m.Evaluate(e.Left, f, holds), m.Evaluate(e.Right, f, holds)
		result := Figure{Terms: slices.Concat(a.Terms, b.Terms)}
		if a.Value != nil && b.Value != nil && (e.Operation != query.Over || b.Value.Sign() != 0) {
			result.Value = operations[e.Operation](new(big.Rat), a.Value, b.Value)
		}
		return result
	}
	panic("model: no value for " + metric.String())
}

var operations = map[query.Operation]func(z, a, b *big.Rat) *big.Rat{
	query.Plus: (*big.Rat).Add, query.Minus: (*big.Rat).Sub, query.Times: (*big.Rat).Mul, query.Over: (*big.Rat).Quo,
}

// Basis is that of the whole figure.
func (f Figure) Basis() (b Basis) {
	for _, term := range f.Terms {
		b = b.With(term)
	}
	return b
}

// Allowed is the states that the figure may have under a filter. A term that has no number leaves it none, and its own state.
func (f Figure) Allowed(where Basis) (allowed States) {
	known := f.Basis().With(where).Allowed()
	for _, term := range f.Terms {
		states := term.With(where).Allowed(term)
		if allowed |= states &^ Known; states&Known == 0 {
			known &^= Known
		}
	}
	return allowed | known
}
