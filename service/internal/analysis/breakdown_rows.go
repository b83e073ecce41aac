package analysis

import (
	"slices"

	"rollcall/service/internal/compile"
	"rollcall/service/period"
	"rollcall/service/query"
)

// mostRowsCounted is the most rows whose users are counted when only a metric is asked. The sums for all the values of
// a dimension take one pass, while each count takes a set of its own.
const mostRowsCounted = 100

func (b *breakdown) counts() bool { return b.of.users != nil || b.size <= mostRowsCounted }

// cell is the users of one number, on their way down to a value of each dimension.
type cell struct {
	subject
	days period.Range
	// whole is the users of the subject's first query, if they are counted.
	whole compile.Set
	// within is the users whose metric is taken, or nil for everyone. It lies within whole if inWhole says so, which it
	// cannot where a later term may have other users than the first.
	within  *compile.Set
	inWhole bool
	// terms is the query for those of whole who are within.
	terms []query.Expr
}

func (b *breakdown) cellOf(s subject, days period.Range) cell {
	frame := compile.Days(days)
	c := cell{subject: s, days: days, within: b.whereOver(frame), terms: []query.Expr{b.withWhere(s.expr())}}
	if b.counts() {
		c.whole = b.Over(s.queries()[0], frame)
	}
	if s.users != nil {
		c.within, c.inWhole = new(b.narrow(c.within, c.whole)), true
	}
	return c
}

func (b *breakdown) having(c cell, g group) cell {
	if !c.inWhole && b.counts() && len(c.metric.Terms) == 1 {
		c.within, c.inWhole = new(b.narrow(c.within, c.whole)), true
	}
	c.within, c.terms = new(b.Having(b.orAll(c.within), g.dimension, g.value)), append(slices.Clip(c.terms), g.expr())
	return c
}

// askCell asks for the count of a cell, and for its value if there is a metric. Without one it returns nil.
func (b *breakdown) askCell(into *Number, c cell) *askedValue {
	if into.Who = b.who(c.days, c.terms...); c.inWhole {
		b.ask(into, *c.within, c.whole)
	} else if b.counts() {
		b.ask(into, b.narrow(c.within, c.whole), c.whole)
	}
	if c.metric == nil {
		return nil
	}
	return b.askValue(into, c.metric, compile.Days(c.days), c.within, c.whole)
}

// askRows asks for the whole, and for a row for each part and each combination of values, in the same order for any days.
func (b *breakdown) askRows(whole *Number, days period.Range) []BreakdownRow {
	b.askCell(whole, b.cellOf(b.of, days))
	if b.active == nil && b.of.metric != nil {
		b.active = make([][]*askedValue, b.size)
	}
	rows := make([]BreakdownRow, 0, b.size) // so that they stay where they were asked for
	var divide func(c cell, values []*string, place int)
	divide = func(c cell, values []*string, place int) {
		switch row := len(rows); {
		case place == len(values):
			rows = append(rows, BreakdownRow{Values: slices.Clone(values)})
			if value := b.askCell(&rows[row].Number, c); value != nil {
				b.active[row] = append(b.active[row], value)
			}
		case !b.byDimension(place):
			divide(c, values, place+1)
		default:
			for _, g := range b.groups[place] {
				values[place] = g.value
				divide(b.having(c, g), values, place+1)
			}
		}
	}
	for _, p := range b.parts {
		divide(b.cellOf(p.subject, days), slices.Clone(p.values), 0)
	}
	return rows
}
