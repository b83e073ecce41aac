package model

import "rollcall/service/period"

// Keys is which days an application has keys for. The events of a family share one.
type Keys struct {
	Days     map[period.Day]bool
	Expiring bool
	// PerUser says that they are read only by archiving, so today may lack users.
	PerUser bool
}

// Attach has an event's days known only as far as its keys tell. Its users are given by Record.
func (m *Model) Attach(name string, keys *Keys) {
	e := m.event(name)
	e.keys, e.live, e.keep = keys, true, Forever
	for date := range keys.Days {
		if keys.PerUser && date <= m.Today() && e.days[date] == nil {
			e.days[date] = &day{users: users{}}
		}
	}
}

// state is Complete for a day that the keys tell all of, also if it is not over.
func (k *Keys) state(date, today period.Day) States {
	var before, after, gap bool
	for other := range k.Days {
		before, after = before || other < date, after || other > date
	}
	for later := date + 1; later < today; later++ {
		gap = gap || !k.Days[later]
	}
	switch {
	case date == today && k.PerUser, k.Days[date] && k.Expiring && gap:
		return Partial
	case date == today, k.Days[date], !k.Expiring && before && after:
		return Complete
	}
	return Missing
}
