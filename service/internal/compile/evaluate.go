package compile

import (
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/store"
	"rollcall/service/period"
	"rollcall/service/query"
)

// Over is the users who match a query in a period.
func (c *Compiler) Over(q *Query, frame Frame) Set {
	if !q.Framed() {
		frame = Frame{days: period.Daily.Of(c.today)}
	}
	set, known := q.sets[frame]
	if c.step() && !known {
		set = c.evaluate(q, frame)
		q.sets[frame] = set
	}
	return set
}

func (c *Compiler) evaluate(q *Query, frame Frame) Set {
	switch e := q.form.(type) {
	case query.All:
		return c.All()
	case query.Name, query.Family:
		if q.besideTotals && !frame.hourly && hasAllRows(q.records[0], frame.days) {
			return c.filtered(q, frame)
		}
		return c.stored(q.records, frame)
	case query.Filtered:
		return c.filtered(q, frame)
	case query.Threshold:
		return c.threshold(q, e, frame)
	case query.Match:
		return c.match(q, e.Negated)
	case query.Has:
		if len(q.records) == 0 {
			return Set{}
		}
		return c.Valued(q.records[0])
	case query.IDRange:
		return c.And(c.All(), Set{Node: c.plan.Offsets(store.Offset(e.From), store.Offset(e.To))})
	case query.Sample:
		all := c.All()
		return Set{c.plan.Sample(all.Node, bitmap.NewSample(e.Salt, int(e.Share), int(query.Whole))), all.basis}
	case query.Not:
		return c.AndNot(c.All(), c.Over(q.parts[0], frame))
	case query.Group:
		return c.group(q.parts, e.Operator, frame)
	case query.During:
		return c.Over(q.parts[0], c.fixed(q))
	case query.First:
		x, frame := c.argument(q, frame)
		return c.First(x, frame, e.Unit)
	case query.Tally:
		return c.tally(q, e, frame)
	case query.Streak:
		return c.streak(q, e.Test, frame)
	case query.Funnel:
		if frame.hourly {
			return c.fail(errHourly(q))
		}
		return c.funnel(q.parts, frame, e.Window)[len(q.parts)-1]
	case query.After:
		return c.after(q, e, frame)
	default:
		panic("compile: a form of query with no meaning: " + q.form.String())
	}
}

func (c *Compiler) group(terms []*Query, operator query.Operator, frame Frame) Set {
	set := c.Over(terms[0], frame)
	for _, term := range terms[1:] {
		_, negated := term.form.(query.Not)
		switch {
		case operator == query.Or:
			set = c.Or(set, c.Over(term, frame))
		case operator == query.Xor:
			set = c.xor(set, c.Over(term, frame))
		case negated: // every set lies within all, so all need not be read
			set = c.AndNot(set, c.Over(term.parts[0], frame))
		default:
			set = c.And(set, c.Over(term, frame))
		}
	}
	return set
}

// fixed is the period of a During.
func (c *Compiler) fixed(during *Query) Frame {
	frame := during.period
	if frame == nil {
		frame = &Frame{days: period.Range{From: min(c.beginning(during.parts[0]), c.today), To: c.today}, sight: keptDays}
	}
	if during.parts[0].Framed() {
		c.ownPeriods[frame.days] = true
	}
	return *frame
}

// argument is what a function evaluates and over which period. A fixed period
// directly inside the function is the function's.
func (c *Compiler) argument(function *Query, frame Frame) (*Query, Frame) {
	return c.Unfix(function.parts[0], frame)
}

// Unfix takes a fixed period off a query. A query without one keeps the given frame.
func (c *Compiler) Unfix(q *Query, frame Frame) (*Query, Frame) {
	if q.isDuring() {
		return q.parts[0], c.fixed(q)
	}
	return q, frame
}

func errHourly(q *Query) error {
	return q.blame.errorf("%s works on whole days, so it has no meaning for one hour; give it a period of its own", q.Expr)
}

// maxLeadingTerms bounds the work of LeadingTerms, which grows with the square of the terms.
const maxLeadingTerms = 100

// LeadingTerms returns a query's first term, its first two, and so on to the query itself.
// One that is not written as a group, or has very many terms, gives only itself.
func (c *Compiler) LeadingTerms(q *Query) []*Query {
	group, ok := q.Expr.(query.Group)
	if !ok || len(group.Terms) > maxLeadingTerms {
		return []*Query{q}
	}
	leading := []*Query{q.parts[0]}
	for n := 2; n <= len(q.parts); n++ {
		expr := query.Group{At: group.At, Operator: group.Operator, Terms: group.Terms[:n]}
		soFar := &Query{Expr: expr, form: expr, blame: q.blame, parts: q.parts[:n], sets: map[Frame]Set{}}
		if err := c.classify(soFar); err != nil {
			c.fail(err)
		}
		leading = append(leading, soFar)
	}
	return leading
}
