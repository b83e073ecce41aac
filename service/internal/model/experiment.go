package model

import "rollcall/service/period"

// LastFinished is the last day that is over, and that the imports of all the events in some queries have reached.
func (m *Model) LastFinished(queries ...Meaning) period.Day {
	last := m.Today() - 1
	for _, q := range queries {
		for _, e := range q.events {
			if !e.live && e.through != 0 {
				last = min(last, e.through)
			}
		}
	}
	return last
}

// FirstDay is the earliest of some days on which a user matches a query, if there is one.
func FirstDay(q Meaning, user string, days period.Range) (period.Day, bool) {
	for day := days.From; day <= days.To; day++ {
		if q.Holds(user, Days(period.Daily.Of(day))) {
			return day, true
		}
	}
	return 0, false
}
