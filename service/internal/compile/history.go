package compile

import (
	"cmp"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/internal/store"
	"rollcall/service/period"
	"rollcall/service/query"
)

// periods cuts a frame into the frames of its days, weeks or months. The first and last may be cut short.
func (c *Compiler) periods(frame Frame, unit period.Unit) []Frame {
	if frame.days.Len() > MaxDays {
		c.fail(fault.New(fault.OverLimit, "a query is taken day by day over at most %d days, and %s has %d; narrow the range",
			MaxDays, frame, frame.days.Len()))
	}
	if c.err != nil || frame.days.Len() == 0 {
		return nil
	}
	var frames []Frame
	for _, days := range unit.Split(frame.days) {
		frames = append(frames, frame.over(max(days.From, frame.days.From), min(days.To, frame.days.To)))
	}
	return frames
}

// Any is the users who match a query in at least one day, week or month of a period.
func (c *Compiler) Any(q *Query, frame Frame, unit period.Unit) Set {
	switch {
	case frame.days.Len() == 0:
		return Set{}
	case q.unions || frame.hourly:
		return c.Over(q, frame)
	}
	var set Set
	for _, each := range c.periods(frame, unit) {
		set = c.Or(set, c.Over(q, each))
	}
	return set
}

// prior is the users who matched a query before a day.
type prior struct {
	unit period.Unit
	day  period.Day
	set  Set
}

// Before is the users who matched a query, taken a unit at a time, in the history
// that is kept before a day. It builds on the nearest earlier answer, so a run of
// periods in ascending order costs one step each.
func (c *Compiler) Before(q *Query, day period.Day, unit period.Unit) Set {
	at, found := slices.BinarySearchFunc(q.priors, prior{unit: unit, day: day}, func(a, b prior) int {
		return cmp.Or(cmp.Compare(a.unit, b.unit), cmp.Compare(a.day, b.day))
	})
	if found {
		return q.priors[at].set
	}
	var base prior
	if at > 0 && q.priors[at-1].unit == unit {
		base = q.priors[at-1]
	} else if base.day = unit.Of(c.beginning(q)).From; day <= base.day {
		return c.gaps(q, day)
	} else {
		base.set = c.gaps(q, base.day)
	}
	set := c.Or(base.set, c.Any(q, Frame{days: period.Range{From: base.day, To: day - 1}, sight: harmOnly}, unit))
	// A part of a week or month is no base for a later day, which takes the unit whole.
	if unit.Of(day).From == day {
		q.priors = slices.Insert(q.priors, at, prior{unit, day, set})
	}
	return set
}

// gaps is an empty set that rests on the days before history begins, which may have been lost rather than expired.
func (c *Compiler) gaps(q *Query, day period.Day) Set {
	var on *basis
	for _, record := range q.framing {
		if record.LostAt != 0 {
			on = both(on, &basis{record: record, frame: Frame{days: period.Daily.Of(day - 1), sight: harmOnly}})
		}
	}
	return Set{basis: on}
}

// Forgotten is an empty set that rests on the days of a range whose list was lost
// from the catalog, so that KeptDays cannot give them. It reports whether there are any.
func (c *Compiler) Forgotten(q *Query, within period.Range) (Set, bool) {
	var set Set
	for _, record := range q.framing {
		if last := min(within.To, record.LostOn(c.settings.Zone)); record.LostAt != 0 && last >= within.From {
			set.basis = both(set.basis, &basis{record: record, frame: Frame{days: period.Daily.Of(last), sight: harmOnly}})
		}
	}
	return set, set.basis != nil
}

// First is the users who match a query in a period, and never did before it.
func (c *Compiler) First(q *Query, frame Frame, unit period.Unit) Set {
	before := c.Before(q, frame.days.From, unit)
	for clock := 0; frame.hourly && clock < frame.clock; clock++ {
		earlier := frame
		earlier.clock, earlier.sight = clock, harmOnly
		before = c.Or(before, c.Over(q, earlier))
	}
	return c.AndNot(c.Any(q, frame, unit), before)
}

// Later is Any for days that only add to a number: their damage shows in its state, but not their being unfinished.
func (c *Compiler) Later(q *Query, days period.Range, unit period.Unit) Set {
	return c.Any(q, Frame{days: days, sight: harmOnly}, unit)
}

// KeptDays lists the days, up to today, on which anyone can match a query in the history that is kept.
func (c *Compiler) KeptDays(q *Query) []period.Day {
	within := period.Range{From: c.beginning(q), To: c.today}
	var days []period.Day
	if _, plain := q.form.(query.Name); plain && len(q.framing) == 1 {
		for _, day := range q.framing[0].Within(within) {
			days = append(days, day.Day)
		}
		return days
	}
	for _, frame := range c.periods(Days(within), period.Daily) {
		days = append(days, frame.days.From)
	}
	return days
}

// DaysToAsk is KeptDays for one user and event, without the days that a known lead rules out and that are sure to be
// complete. It reports whether it has left any out.
func (c *Compiler) DaysToAsk(event *store.Record, lead store.Lead) (days []period.Day, spared bool) {
	last, now := c.today-1, c.now.Unix()
	if event.Through != nil {
		last = min(last, *event.Through)
	}
	kept := event.Within(period.Range{From: c.beginningOf(event), To: c.today})
	for i := range kept {
		day := &kept[i]
		if day.Day > last || causeOf(event, day.Term, store.Unharmed, now) != none || slices.Contains(lead.Days, day.Day) {
			days = append(days, day.Day)
		}
	}
	return days, len(days) < len(kept)
}
