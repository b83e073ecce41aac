package compile

import (
	"rollcall/service/internal/store"
	"rollcall/service/period"
	"rollcall/service/query"
)

// Reach gives the last day of each event that some queries rest on, if the period at hand ends on a day. It follows a
// funnel or after() through its window. It leaves out the periods that end on the same day whatever the Anchor is.
func (c *Compiler) Reach(day period.Day, terms ...*Query) map[*store.Record]period.Day {
	type visit struct {
		q     *Query
		last  period.Day
		moves bool
	}
	reach, seen := map[*store.Record]period.Day{}, map[visit]bool{}
	// unfix goes on to what a fixed period applies to.
	unfix := func(v visit) visit {
		during, ok := v.q.form.(query.During)
		if !ok {
			return v
		}
		aYearOn, err := period.Parse(during.Period.Text, c.Anchor+366)
		if v.moves = err == nil && v.q.period != nil && aYearOn.To != v.q.period.days.To; v.moves {
			v.last = v.q.period.days.To
		}
		return visit{v.q.parts[0], v.last, v.moves}
	}
	var walk func(visit)
	walk = func(v visit) {
		if seen[v] {
			return
		}
		seen[v] = true
		switch e := v.q.form.(type) {
		case query.During:
			walk(unfix(v))
			return
		case query.After:
			start := unfix(visit{v.q.parts[0], v.last, v.moves})
			walk(visit{start.q, e.Unit.Of(start.last).To, start.moves})
			walk(visit{v.q.parts[1], e.Window(start.last).To, start.moves})
			return
		}
		for _, record := range v.q.records {
			if last, has := reach[record]; v.moves && record.Kind == store.Event && (!has || last < v.last) {
				reach[record] = v.last
			}
		}
		for i, part := range v.q.parts {
			next := visit{part, v.last, v.moves}
			if funnel, ok := v.q.form.(query.Funnel); ok && i > 0 {
				next.last += period.Day(funnel.Window)
			}
			walk(next)
		}
	}
	for _, term := range terms {
		walk(visit{term, day, true})
	}
	return reach
}
