// Package builder is the model behind the menus that describe an audience: rows
// of conditions, and their conversion to and from a query.
package builder

import (
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/period"
	"rollcall/service/query"
)

// Verb says what a row asks about its name.
type Verb string

// The verbs.
const (
	Did      Verb = "did"
	DidNot   Verb = "did-not"
	FirstDid Verb = "first-did"
	Has      Verb = "has"
	Lacks    Verb = "lacks"
	Is       Verb = "is"
	IsNot    Verb = "is-not"
)

// Kind is the kind of name that the verb takes.
func (v Verb) Kind() service.Kind {
	switch v {
	case Has, Lacks:
		return service.TagKind
	case Is, IsNot:
		return service.DimensionKind
	default:
		return service.EventKind
	}
}

// Row is one condition.
type Row struct {
	Verb Verb   `form:"verb"`
	Name string `form:"name"`
	// Period fixes when an event was done. Blank is the period at hand.
	Period string `form:"period"`
	// Value is that of a dimension.
	Value string `form:"value"`
}

// Expr is the row as a query.
func (r Row) Expr() (query.Expr, error) {
	name := query.Name{Name: r.Name}
	switch r.Verb {
	case Did, Has:
		return r.during(name), nil
	case DidNot, Lacks:
		return query.Not{X: r.during(name)}, nil
	case FirstDid:
		return r.during(query.First{X: name, Unit: period.Daily}), nil
	case Is, IsNot:
		return query.Match{Dimension: r.Name, Values: []query.Value{{Text: r.Value}}, Negated: r.Verb == IsNot}, nil
	default:
		return nil, fault.New(fault.InvalidInput, "%q is not a condition that the menus offer", r.Verb)
	}
}

func (r Row) during(x query.Expr) query.Expr {
	if r.Period == "" {
		return x
	}
	return query.During{X: x, Period: query.Period{Text: r.Period}}
}

// Kinds says what each name in the store is.
type Kinds map[string]service.Kind

// rowOf reports false for a query that is not one row about a name in the store.
func rowOf(x query.Expr, kinds Kinds) (row Row, ok bool) {
	switch x := x.(type) {
	case query.Name:
		row = Row{Verb: Did, Name: x.Name}
		if kinds[x.Name] == service.TagKind {
			row.Verb = Has
		}
		return row, kinds[x.Name] == row.Verb.Kind()
	case query.Match:
		if len(x.Values) != 1 {
			return Row{}, false
		}
		row = Row{Verb: Is, Name: x.Dimension, Value: x.Values[0].Text}
		if x.Negated {
			row.Verb = IsNot
		}
		return row, kinds[x.Dimension] == service.DimensionKind
	case query.First:
		row, ok = rowOf(x.X, kinds)
		ok = ok && row.Verb == Did && x.Unit == period.Daily
		row.Verb = FirstDid
		return row, ok
	case query.During:
		row, ok = rowOf(x.X, kinds)
		ok = ok && row.Period == "" && (row.Verb == Did || row.Verb == FirstDid)
		row.Period = x.Period.Text
		return row, ok
	case query.Not:
		row, ok = rowOf(x.X, kinds)
		opposite, exists := map[Verb]Verb{Did: DidNot, Has: Lacks}[row.Verb]
		row.Verb = opposite
		return row, ok && exists
	default:
		return Row{}, false
	}
}
