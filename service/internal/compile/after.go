package compile

import (
	"rollcall/service/period"
	"rollcall/service/query"
)

// Entry is the users who match a query for the first time within a period on some days: one whole day, week or month.
type Entry struct {
	Days  period.Range
	Users Set
}

// Firsts gives, for each unit of a frame, the users who match a query in it and in no earlier unit of the frame. So
// the sets are disjoint. The frame is widened to whole units, and a fixed period on the query takes its place.
func (c *Compiler) Firsts(q *Query, frame Frame, unit period.Unit) []Entry {
	q, frame = c.Unfix(q, frame)
	var (
		entries []Entry
		earlier Set
	)
	whole := unit.Widen(frame.days)
	for _, each := range c.periods(frame.over(whole.From, whole.To), unit) {
		matched := c.Over(q, each)
		entries, earlier = append(entries, Entry{each.days, c.AndNot(matched, earlier)}), c.Or(earlier, matched)
	}
	return entries
}

// fewWindows is the most windows that are cheaper to read one by one than to slide.
const fewWindows = 3

func (c *Compiler) after(q *Query, e query.After, frame Frame) Set {
	if _, frame = c.argument(q, frame); frame.hourly {
		return c.fail(errHourly(q))
	}
	var set Set
	entries := c.Firsts(q.parts[0], frame, e.Unit)
	for _, entry := range entries {
		window := Frame{days: e.Window(entry.Days.From), sight: frame.sight}
		window.sliding = e.Unit == period.Daily && e.From < e.To && len(entries) > fewWindows
		set = c.Or(set, c.And(entry.Users, c.Over(q.parts[1], window)))
	}
	return set
}
