package model

import (
	"time"

	"rollcall/service/period"
	"rollcall/service/query"
)

// Forever is the lifetime of what never expires.
const Forever time.Duration = -1

func after(start time.Time, lifetime time.Duration) time.Time {
	if lifetime <= 0 {
		return time.Time{}
	}
	return start.Add(lifetime)
}

func (d *day) remove(user string) {
	delete(d.users, user)
	delete(d.totals, user)
	for _, hour := range d.hours {
		delete(hour, user)
	}
}

// Undo takes a user out of one day of an event.
func (m *Model) Undo(name, user string, date period.Day) {
	if d := m.event(name).days[date]; d != nil && !m.over(d.deadline) {
		d.remove(user)
	}
}

// Erase takes a user out of everything.
func (m *Model) Erase(user string) {
	for _, e := range m.events {
		for _, d := range e.days {
			if !m.over(d.deadline) {
				d.remove(user)
			}
		}
	}
	for _, t := range m.tags {
		delete(t.users, user)
	}
	for _, values := range m.dimensions {
		delete(values, user)
	}
	delete(m.all, user)
}

// Delete removes a name, and reports whether it could: a saved audience may use it.
func (m *Model) Delete(name string) bool {
	used := false
	for _, expr := range m.audiences {
		query.Walk(expr, func(x query.Expr) bool {
			switch x := x.(type) {
			case query.Name:
				used = used || x.Name == name
			case query.Match:
				used = used || x.Dimension == name
			case query.Has:
				used = used || x.Dimension == name
			}
			return true
		})
	}
	if !used {
		delete(m.events, name)
		delete(m.tags, name)
		delete(m.dimensions, name)
	}
	return !used
}

// DeleteDays ends days of an event, and reports whether any of them was ever written.
func (m *Model) DeleteDays(name string, days period.Range) (found bool) {
	e := m.event(name)
	for date, d := range e.days {
		if days.Contains(date) {
			d.deadline, d.deleted, found = m.Now, true, true
		}
	}
	if found && days.Contains(e.through) {
		e.through = days.From - 1
	}
	return found
}

// KeepDays gives an event another lifetime. Unless confirmed, it refuses one that would end a day at once.
func (m *Model) KeepDays(name string, lifetime time.Duration, confirmed bool) bool {
	e := m.event(name)
	for _, d := range e.days {
		if !confirmed && !m.over(d.deadline) && m.over(after(d.from, lifetime)) {
			return false
		}
	}
	e.keep = lifetime
	for _, d := range e.days {
		if !m.over(d.deadline) {
			d.deadline = after(d.from, lifetime)
		}
	}
	return true
}

// KeepTag gives a tag another lifetime, unless the old one or the new one is over.
func (m *Model) KeepTag(name string, lifetime time.Duration) bool {
	t := m.tags[name]
	if m.over(t.deadline) || m.over(after(t.created, lifetime)) {
		return false
	}
	t.deadline = after(t.created, lifetime)
	return true
}
