package model

import (
	"slices"
	"strconv"
	"strings"

	"rollcall/service/period"
	"rollcall/service/query"
)

// Meaning is what a query says, until the model next changes.
type Meaning struct {
	// Holds reports whether a user matches in a period.
	Holds func(user string, f Frame) bool
	// Rests is the data that it takes to tell.
	Rests func(f Frame) Basis
	// events is those that the period at hand applies to.
	events []*event
}

// Framed reports whether the query depends on the period at hand.
func (q Meaning) Framed() bool { return len(q.events) > 0 }

// onlyEvent is the event that the period at hand applies to, or nil if there are none or several.
func (q Meaning) onlyEvent() *event {
	if !q.Framed() || slices.ContainsFunc(q.events, func(e *event) bool { return e != q.events[0] }) {
		return nil
	}
	return q.events[0]
}

// Mean gives a query its meaning. Its names must exist, and its periods be valid.
func (m *Model) Mean(expr query.Expr) Meaning {
	switch e := m.spelledOut(expr).(type) {
	case query.All:
		return timeless(func(string) bool { return true })
	case query.Name:
		return m.named(func(name string) bool { return name == e.Name })
	case query.Family:
		return m.named(func(name string) bool { return strings.HasPrefix(name, e.Prefix) })
	case query.Has:
		return timeless(func(user string) bool { return m.Value(e.Dimension, user) != "" })
	case query.Match:
		return timeless(func(user string) bool {
			value := m.Value(e.Dimension, user)
			return value != "" && e.Negated != slices.ContainsFunc(e.Values, func(v query.Value) bool { return v.Text == value })
		})
	case query.IDRange:
		return timeless(func(user string) bool {
			n, err := strconv.ParseUint(user, 10, 32)
			return err == nil && strconv.FormatUint(n, 10) == user && uint64(e.From) <= n && n <= uint64(e.To)
		})
	case query.Sample:
		return m.sample(e)
	case query.Not:
		x := m.Mean(e.X)
		return Meaning{func(user string, f Frame) bool { return !x.Holds(user, f) }, x.Rests, x.events}
	case query.Group:
		joined := m.Mean(e.Terms[0])
		for _, term := range e.Terms[1:] {
			joined = join(e.Operator, joined, m.Mean(term))
		}
		return joined
	case query.During:
		x, fixed := m.argument(e)
		return m.remembered(Meaning{
			Holds: func(user string, f Frame) bool { return x.Holds(user, fixed(f)) },
			Rests: func(f Frame) Basis { return x.Rests(fixed(f)) },
		})
	case query.First:
		return m.function(e.X, func(x Meaning) Meaning { return m.first(x, e.Unit) })
	case query.Tally:
		return m.function(e.X, func(x Meaning) Meaning { return tally(x, e.Unit, e.Test) })
	case query.Streak:
		return m.function(e.X, func(x Meaning) Meaning { return m.streak(x, e.Test) })
	case query.Filtered:
		return m.filtered(e)
	case query.Threshold:
		return m.threshold(e)
	case query.Funnel:
		return m.remembered(m.funnel(e))
	case query.After:
		return m.after(e)
	}
	panic("model: no meaning for " + expr.String())
}

// spelledOut puts the query of a saved audience in place of its name.
func (m *Model) spelledOut(expr query.Expr) query.Expr {
	if name, ok := expr.(query.Name); ok && m.audiences[name.Name] != nil {
		return m.spelledOut(m.audiences[name.Name])
	}
	return expr
}

func timeless(holds func(user string) bool) Meaning {
	return Meaning{Holds: func(user string, _ Frame) bool { return holds(user) }, Rests: func(Frame) Basis { return Basis{} }}
}

func join(operator query.Operator, a, b Meaning) Meaning {
	return Meaning{
		Holds: func(user string, f Frame) bool {
			switch operator {
			case query.And:
				return a.Holds(user, f) && b.Holds(user, f)
			case query.Or:
				return a.Holds(user, f) || b.Holds(user, f)
			}
			return a.Holds(user, f) != b.Holds(user, f)
		},
		Rests:  func(f Frame) Basis { return a.Rests(f).With(b.Rests(f)) },
		events: slices.Concat(a.events, b.events),
	}
}

// named is the users of any event or tag whose name is wanted.
func (m *Model) named(wanted func(name string) bool) Meaning {
	found := timeless(func(string) bool { return false })
	for name, e := range m.events {
		if wanted(name) {
			found = join(query.Or, found, Meaning{
				Holds:  func(user string, f Frame) bool { return m.did(e, user, f) },
				Rests:  func(f Frame) Basis { return m.eventBasis(e, f) },
				events: []*event{e},
			})
		}
	}
	for name, t := range m.tags {
		if wanted(name) {
			tagged := timeless(func(user string) bool { return t.users[user] && !m.over(t.deadline) })
			if m.over(t.deadline) {
				tagged.Rests = func(Frame) Basis { return Basis{sure: lapsed} }
			}
			found = join(query.Or, found, tagged)
		}
	}
	return found
}

func (m *Model) did(e *event, user string, f Frame) bool {
	for date := f.From; date <= f.To; date++ {
		if d := e.days[date]; d != nil && d.users[user] && !m.over(d.deadline) && (!f.hourly || d.hours[f.clock][user]) {
			return true
		}
	}
	return false
}

// argument takes a query apart from its fixed period, if it has one.
func (m *Model) argument(expr query.Expr) (Meaning, func(Frame) Frame) {
	during, ok := expr.(query.During)
	if !ok {
		return m.Mean(expr), func(f Frame) Frame { return f }
	}
	x := m.Mean(during.X)
	fixed := Frame{Range: period.Range{From: min(m.beginning(x), m.Today()), To: m.Today()}, view: kept}
	if hour, ok := period.ParseHour(during.Period.Text); ok {
		fixed = Hour(hour)
	} else if during.Period.Text != query.Ever {
		days, err := period.Parse(during.Period.Text, m.Today())
		if err != nil {
			panic(err)
		}
		fixed = Days(days)
	}
	return x, func(Frame) Frame { return fixed }
}

// function applies a function over its argument's fixed period, or else the one at hand.
func (m *Model) function(argument query.Expr, apply func(Meaning) Meaning) Meaning {
	argument = m.spelledOut(argument)
	x, frame := m.argument(argument)
	applied := apply(x)
	result := Meaning{
		Holds: func(user string, f Frame) bool { return applied.Holds(user, frame(f)) },
		Rests: func(f Frame) Basis { return applied.Rests(frame(f)) },
	}
	if _, fixed := argument.(query.During); !fixed {
		result.events = x.events
	}
	return m.remembered(result)
}

// remembered keeps answers, or functions within functions would take for ever.
// A query that the period at hand does not apply to is taken as of today.
func (m *Model) remembered(q Meaning) Meaning {
	type question struct {
		user  string
		frame Frame
	}
	holds, rests := map[question]bool{}, map[question]Basis{}
	key := func(user string, f Frame) question {
		if !q.Framed() {
			f = Days(period.Daily.Of(m.Today()))
		}
		return question{user, f}
	}
	return Meaning{
		Holds: func(user string, f Frame) bool {
			asked := key(user, f)
			return recall(holds, asked, func() bool { return q.Holds(user, asked.frame) })
		},
		Rests: func(f Frame) Basis {
			asked := key("", f)
			return recall(rests, asked, func() Basis { return q.Rests(asked.frame) })
		},
		events: q.events,
	}
}

func recall[K comparable, V any](known map[K]V, key K, find func() V) V {
	value, ok := known[key]
	if !ok {
		value = find()
		known[key] = value
	}
	return value
}
