package compile

import (
	"slices"

	"rollcall/service/internal/engine"
	"rollcall/service/internal/store"
	"rollcall/service/period"
	"rollcall/service/query"
)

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
	var on *basis
	sets := c.plan.Gather()
	for _, record := range records {
		if record.Kind == store.Tag {
			if on = both(on, undated(record)); record.Undated.Has(store.Written) && !record.Undated.Expired(c.now.Unix()) {
				sets.Add(record, record.Tag())
			}
			gatherTagKeys(&sets, record)
			continue
		}
		on = both(on, &basis{record: record, frame: frame})
		if c.gatherDays(&sets, record, frame); sets.Len() > MaxSets {
			return c.fail(errTooLarge("reads more than %d bitmaps", MaxSets))
		}
	}
	c.visits += len(records) / 4
	return Set{sets.Node(), on}
}

func (c *Compiler) gatherDays(sets *engine.Gathering, event *store.Record, frame Frame) {
	days, now := event.Within(frame.days), c.now.Unix()
	united := c.hasUnions() && !frame.hourly && len(days) >= store.MinUnion
	var earlier *period.Day
	if united {
		earlier = event.LastBefore(days[0].Day, now)
	}
	for i := range days {
		day := &days[i]
		set := event.SetOf(*day)
		if frame.hourly {
			set = event.Hour(frame.hour())
		}
		if day.Has(store.Written) && !day.Expired(now) && (!frame.hourly || day.Has(store.WithHours)) {
			if i == 0 && len(days) > 1 {
				c.plan.Expect(event, len(days)+2) // with the unions that they most likely have
			}
			if sets.Add(event, set); united {
				sets.Offer(event, event.UnionsFrom(day.Day, earlier))
				earlier = &day.Day
			}
		}
		if day.Standing.Read() && (!frame.hourly || event.Hourly) {
			sets.Add(event.Attached.Keys, set)
		}
	}
}

// EachDay is Over for each of some days.
func (c *Compiler) EachDay(q *Query, days []period.Day) []Set {
	sets := make([]Set, len(days))
	_, named := q.form.(query.Name)
	if !named || len(q.framing) != 1 || len(days) == 0 {
		for i, day := range days {
			sets[i] = c.Over(q, Days(period.Daily.Of(day)))
		}
		return sets
	}
	// This is the way of a sign-in screen's calendar, so it leaves out what one event does not need.
	event, bases := q.framing[0], make([]basis, len(days))
	if term := event.Term(days[0]); term.Has(store.Written) && !term.Expired(c.now.Unix()) {
		c.plan.Expect(event, len(days))
	}
	for i, day := range days {
		bases[i] = basis{record: event, frame: Days(period.Range{From: day, To: day})}
		stored := c.plan.Gather()
		c.gatherDays(&stored, event, bases[i].frame)
		sets[i] = Set{stored.Node(), &bases[i]}
	}
	c.step()
	return sets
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

func (c *Compiler) slide(records []*store.Record, window Frame) Set {
	set := c.slideOver(window, func(day Frame) Set { return c.stored(records, day) })
	for _, record := range records {
		set.basis = both(set.basis, &basis{record: record, frame: window})
	}
	return set
}

// slideOver is the union of some set over the days of a window, without its basis. It cuts time into blocks of one window.
// A window is then the end of one block and the start of the next, and its neighbours share both, so it costs three steps.
func (c *Compiler) slideOver(window Frame, on func(day Frame) Set) Set {
	from, to, length := window.days.From, window.days.To, period.Day(window.days.Len())
	border := to - (to%length+length)%length
	var before, after engine.Node
	for day := border - 1; day >= from; day-- {
		before = c.plan.Or(before, on(window.over(day, day)).Node)
	}
	for day := border; day <= to; day++ {
		after = c.plan.Or(after, on(window.over(day, day)).Node)
	}
	return Set{Node: c.plan.Or(before, after)}
}
