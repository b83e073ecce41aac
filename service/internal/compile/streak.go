package compile

import (
	"rollcall/service/internal/engine"
	"rollcall/service/period"
	"rollcall/service/query"
)

// Streaks is the runs of days on which users match a query, up to the last day of a period.
type Streaks struct {
	c     *Compiler
	q     *Query
	frame Frame
	// first is the first day ever written of any event in the query. No run begins before it.
	first period.Day
	// runs holds, for each day on which a run may end, the users whose run has at least 1, 2, … days.
	runs map[period.Day][]Set
}

// Streaks prepares the runs that end with a period, or today if it is under way.
func (c *Compiler) Streaks(q *Query, frame Frame) *Streaks {
	s := &Streaks{c: c, q: q, frame: frame, first: period.Calendar().To, runs: map[period.Day][]Set{}}
	for _, record := range q.framing {
		if record.LostAt != 0 {
			s.first = period.Calendar().From
		} else if len(record.Days) > 0 {
			s.first = min(s.first, record.Days[0].Day)
		}
	}
	return s
}

// AtLeast is the users whose streak has n days or more, for n from 1. While today
// is unfinished, a streak that reached yesterday still stands.
func (s *Streaks) AtLeast(n int) Set {
	switch days, today := s.frame.days, s.c.today; {
	case days.From > today:
		return Set{basis: s.c.Over(s.q, s.frame.over(days.To, days.To)).basis}
	case days.To < today:
		return s.run(days.To, n)
	default:
		return s.c.Or(s.run(today, n), s.run(today-1, n))
	}
}

func (s *Streaks) run(last period.Day, n int) Set {
	runs := s.runs[last]
	for len(runs) < n && (len(runs) == 0 || runs[len(runs)-1].Node != engine.Empty) {
		day := last - period.Day(len(runs))
		set := s.c.Over(s.q, s.frame.over(day, day))
		if day < s.first || len(runs) >= MaxDays {
			set.Node = engine.Empty
		}
		if len(runs) > 0 {
			set = s.c.And(runs[len(runs)-1], set)
		}
		runs = append(runs, set)
	}
	s.runs[last] = runs
	return runs[min(n, len(runs))-1]
}

func (c *Compiler) streak(q *Query, test query.Test, frame Frame) Set {
	x, frame := c.argument(q, frame)
	if frame.hourly {
		return c.fail(errHourly(q))
	}
	return c.test(test, c.Streaks(x, frame).AtLeast)
}
