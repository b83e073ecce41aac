package compile

import (
	"cmp"
	"maps"
	"slices"

	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
)

// OwnPeriods lists the days that events have been taken over by periods in the queries, earliest first.
func (c *Compiler) OwnPeriods() []period.Range {
	return slices.SortedFunc(maps.Keys(c.ownPeriods), func(a, b period.Range) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
}

// remarkOnPeriods notes the first few periods in a typed query that do not reach all that they stand after.
// It does not look at those inside a saved audience, which the reader did not type.
func (c *Compiler) remarkOnPeriods(typed *Query) {
	var (
		notes []message.Message
		visit func(*Query)
	)
	visit = func(q *Query) {
		if _, named := q.Expr.(query.Name); named || len(notes) == listed {
			return
		}
		if during, ok := q.Expr.(query.During); ok {
			if note := q.parts[0].unreachedBy(during.Period); !note.IsZero() {
				notes = append(notes, note)
			}
		}
		for _, part := range q.parts {
			visit(part)
		}
	}
	visit(typed)
	for _, note := range notes {
		c.Remark(note)
	}
}

// unreachedBy says why a period does not apply to the query. It is zero if the period does.
func (q *Query) unreachedBy(p query.Period) message.Message {
	switch {
	case q.Unwritten():
	case !q.HasEvent():
		return message.New("The period [%s] does not apply to %s, which has no history and is taken as it is today.", p.Text, q.Expr)
	case !q.Framed():
		return message.New("The period [%s] does not apply to %s, which has periods of its own.", p.Text, q.Expr)
	case q.fixedAudience != "":
		return message.New("The period [%s] applies only to a part of %s; the rest has periods of its own.", p.Text, query.Quote(q.fixedAudience))
	}
	return message.Message{}
}
