package compile

import (
	"slices"

	"rollcall/service/internal/engine"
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
		return c.stored(q.records, frame)
	case query.Match:
		return c.match(q, e.Negated)
	case query.Has:
		if len(q.records) == 0 {
			return Set{}
		}
		return c.Valued(q.records[0])
	case query.IDRange:
		return c.And(c.All(), Set{Node: c.plan.Offsets(store.Offset(e.From), store.Offset(e.To))})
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
	if _, ok := q.form.(query.During); ok {
		return q.parts[0], c.fixed(q)
	}
	return q, frame
}

func errHourly(q *Query) error {
	return q.blame.errorf("%s works on whole days, so it has no meaning for one hour; give it a period of its own", q.Expr)
}

// Stored is the users of one event or tag in a period.
func (c *Compiler) Stored(record *store.Record, frame Frame) Set {
	return c.stored([]*store.Record{record}, frame)
}

// stored reads only what the catalog lists and has not expired.
func (c *Compiler) stored(records []*store.Record, frame Frame) Set {
	if frame.sliding {
		return c.slide(records, frame)
	}
	if frame.days.Len() > longRange && c.plan.Size().Inputs < MaxInputs/8 {
		return c.byMonth(records, frame)
	}
	return c.union(records, frame)
}

// union takes the sets of a frame as one input of the plan.
func (c *Compiler) union(records []*store.Record, frame Frame) Set {
	var (
		sets []engine.Stored
		on   *basis
		now  = c.now.Unix()
	)
	for _, record := range records {
		if record.Kind == store.Tag {
			on = both(on, undated(record))
			if record.Undated.Has(store.Written) && !record.Undated.Expired(now) {
				sets = append(sets, engine.Stored{Record: record, Set: record.Tag()})
			}
			sets = appendTagKeys(sets, record)
			continue
		}
		on = both(on, &basis{record: record, frame: frame})
		days := record.Within(frame.days)
		if sets == nil {
			sets = make([]engine.Stored, 0, min(len(days)*len(records), MaxSets))
		}
		united := c.hasUnions() && !frame.hourly && len(days) >= store.MinUnion
		var earlier *period.Day
		if united {
			earlier = record.LastBefore(days[0].Day, now)
		}
		for i, day := range days {
			set := record.SetOf(day)
			if frame.hourly {
				set = record.Hour(frame.hour())
			}
			if day.Has(store.Written) && !day.Expired(now) && (!frame.hourly || day.Has(store.WithHours)) {
				if sets = append(sets, engine.Stored{Record: record, Set: set}); united {
					sets[len(sets)-1].Unions, earlier = record.UnionsFrom(day.Day, earlier), &days[i].Day
				}
			}
			if day.Standing.Read() && (!frame.hourly || record.Hourly) {
				sets = append(sets, engine.Stored{Record: record.Attached.Keys, Set: set})
			}
		}
		if len(sets) > MaxSets {
			return c.fail(errTooLarge("reads more than %d bitmaps", MaxSets))
		}
	}
	c.visits += len(records) / 4
	return Set{c.plan.Union(sets...), on}
}

// hasUnions reports whether the plan looks for stored unions. For one user, a day costs only a bit.
func (c *Compiler) hasUnions() bool { return c.settings.Format >= 2 && !c.OneUser }

// longRange is the most days that are taken as one union.
const longRange = 62

// byMonth takes a long range as calendar months, with today apart. The engine keeps
// their unions, which other ranges share and today's writes leave as they are. A range
// from the beginning takes the months together that the store has one union of.
func (c *Compiler) byMonth(records []*store.Record, frame Frame) Set {
	var set Set
	written := period.Range{From: frame.days.To + 1, To: frame.days.From - 1}
	for _, record := range records {
		if record.Kind == store.Tag {
			set = c.Or(set, c.tag(record))
			continue
		}
		set.basis = both(set.basis, &basis{record: record, frame: frame})
		if days := record.Within(frame.days); len(days) > 0 {
			written = period.Range{From: min(written.From, days[0].Day), To: max(written.To, days[len(days)-1].Day)}
		}
	}
	events := slices.DeleteFunc(slices.Clone(records), func(r *store.Record) bool { return r.Kind == store.Tag })
	from, history := written.From, period.Monthly.Of(store.LastUnited(c.today)).From-1
	if c.hasUnions() && from <= history && history <= written.To &&
		!slices.ContainsFunc(events, func(r *store.Record) bool { return r.LastBefore(from, c.now.Unix()) != nil }) {
		set.Node, from = c.plan.Or(set.Node, c.union(events, frame.over(from, history)).Node), history+1
	}
	for from <= written.To {
		to := min(period.Monthly.Of(from).To, written.To)
		if from < c.today {
			to = min(to, c.today-1)
		}
		set.Node, from = c.plan.Or(set.Node, c.stored(events, frame.over(from, to)).Node), to+1
	}
	return set
}

func (c *Compiler) tag(record *store.Record) Set { return c.Stored(record, Frame{}) }

// slide cuts time into blocks of one window. A window is then the end of one block
// and the start of the next, and its neighbours share both, so it costs three steps.
func (c *Compiler) slide(records []*store.Record, window Frame) Set {
	from, to, length := window.days.From, window.days.To, period.Day(window.days.Len())
	border := to - (to%length+length)%length
	var before, after engine.Node
	for day := border - 1; day >= from; day-- {
		before = c.plan.Or(before, c.stored(records, window.over(day, day)).Node)
	}
	for day := border; day <= to; day++ {
		after = c.plan.Or(after, c.stored(records, window.over(day, day)).Node)
	}
	var on *basis
	for _, record := range records {
		on = both(on, &basis{record: record, frame: window})
	}
	return Set{c.plan.Or(before, after), on}
}

// maxLeads bounds the work of Leads, which grows with the square of the terms.
const maxLeads = 100

// Leads returns a query's first term, its first two, and so on to the query itself.
// One that is not written as a group, or has very many terms, gives only itself.
func (c *Compiler) Leads(q *Query) []*Query {
	group, ok := q.Expr.(query.Group)
	if !ok || len(group.Terms) > maxLeads {
		return []*Query{q}
	}
	leads := []*Query{q.parts[0]}
	for n := 2; n <= len(q.parts); n++ {
		expr := query.Group{At: group.At, Operator: group.Operator, Terms: group.Terms[:n]}
		lead := &Query{Expr: expr, form: expr, blame: q.blame, parts: q.parts[:n], sets: map[Frame]Set{}}
		if err := c.classify(lead); err != nil {
			c.fail(err)
		}
		leads = append(leads, lead)
	}
	return leads
}
