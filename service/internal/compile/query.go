package compile

import (
	"cmp"
	"slices"

	"rollcall/service/internal/store"
	"rollcall/service/period"
	"rollcall/service/query"
)

// Query is a query, or a part of one, whose names are bound to the catalog.
type Query struct {
	// Expr is the query as it was written.
	Expr query.Expr

	// form is Expr, or what the saved audience of that name stands for.
	form  query.Expr
	blame blame
	parts []*Query
	// records is the names that this very node reads.
	records []*store.Record
	codes   []store.Code
	// besideTotals says that the question reads the totals of this event anyway.
	besideTotals bool
	filter       *filter
	period       *Frame // of a During; nil for ever

	// events is every event in the query, and framing those of them that the period at hand applies to.
	events, framing []*store.Record
	// unions says that the query over a range is the union of the query over its days.
	unions bool
	// firsts says that the query is a first(), or has one among its terms.
	firsts bool
	// fixes says that some event in the query has a fixed period, and fixedAudience names a saved audience in it of which that is true.
	fixes         bool
	fixedAudience string

	sets   map[Frame]Set
	priors []prior
	// nesting is the most saved audiences that stand inside one another in it.
	nesting int
}

// HasEvent reports whether there is an event anywhere in the query.
func (q *Query) HasEvent() bool { return len(q.events) > 0 }

// Events lists every event in the query, and those that the period at hand applies to.
func (q *Query) Events() (events, framing []*store.Record) { return q.events, q.framing }

// Framed reports whether the query depends on the period at hand.
func (q *Query) Framed() bool { return len(q.framing) > 0 }

// Unwritten reports whether the query is a name that nothing has been written to.
func (q *Query) Unwritten() bool {
	_, named := q.form.(query.Name)
	return named && len(q.records) == 0
}

// Unions reports whether the query over a range is the union of the query over its days.
func (q *Query) Unions() bool { return q.unions }

// HasFixedPeriod reports whether some event in the query has a period of its own.
func (q *Query) HasFixedPeriod() bool { return q.fixes }

// isDuring reports whether the query as a whole has a fixed period.
func (q *Query) isDuring() bool {
	_, during := q.form.(query.During)
	return during
}

// classify works out, from its parts, how a query depends on the period at hand.
func (c *Compiler) classify(q *Query) error {
	for _, record := range q.records {
		if record.Kind == store.Event {
			q.events = append(q.events, record)
		}
	}
	q.framing, q.unions = slices.Clone(q.events), true
	framed := 0
	for _, part := range q.parts {
		q.events, q.framing = append(q.events, part.events...), append(q.framing, part.framing...)
		q.unions, q.nesting = q.unions && part.unions, max(q.nesting, part.nesting)
		q.fixes, q.fixedAudience = q.fixes || part.fixes, cmp.Or(q.fixedAudience, part.fixedAudience)
		if part.Framed() {
			framed++
		}
	}
	q.events, q.framing = distinct(q.events), distinct(q.framing)
	switch e := q.form.(type) {
	case query.During:
		q.framing, q.fixes = nil, q.HasEvent()
	case query.Group:
		q.unions = q.unions && (e.Operator == query.Or || e.Operator == query.And && framed == 1)
		q.firsts = slices.ContainsFunc(q.parts, func(part *Query) bool { return part.firsts })
	case query.First:
		q.unions, q.firsts = e.Unit == period.Daily, true
	case query.Not, query.Tally, query.Streak, query.Threshold:
		q.unions = false
	case query.Funnel:
		q.unions = true
	case query.After:
		if q.unions = false; q.parts[0].isDuring() {
			q.framing = nil
		}
		if !q.parts[0].HasEvent() && !c.OneUser {
			return q.parts[0].blame.errorf("%s has no event in it, and tags and dimensions have no history", e.Start)
		}
	}
	q.unions = q.unions || !q.Framed()
	switch q.form.(type) {
	case query.First, query.Tally, query.Streak, query.Funnel:
		if !q.HasEvent() && !c.OneUser {
			return q.blame.errorf("%s has no event in it, and tags and dimensions have no history", q.Expr)
		}
	}
	return nil
}

func distinct(records []*store.Record) []*store.Record {
	slices.SortFunc(records, byName)
	return slices.Compact(records)
}
