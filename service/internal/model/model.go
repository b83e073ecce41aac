// Package model is a slow, plain account of what Rollcall's answers should be: Go
// maps, taken user by user. Only tests use it. It shares the calendar and the
// syntax tree with the service, and nothing that stores or counts.
//
// Its own tests run random writes and questions against both. Each analysis has
// one file there, which adds its check to a list.
package model

import (
	"fmt"
	"strings"
	"time"

	"rollcall/service/period"
	"rollcall/service/query"
)

// keep is how long a day lasts unless that is set.
const keep = 400 * 24 * time.Hour

// Model is a store.
type Model struct {
	// Now is the clock, in the store's zone.
	Now time.Time
	// Crowds gives, by id, the number of users that one stands for, if not 1.
	// They are always written together, so one history serves them all.
	Crowds map[string]int
	// Offsets gives the offset of each text id, for a test that draws samples.
	Offsets map[string]uint64

	all        users
	events     map[string]*event
	tags       map[string]*tag
	dimensions map[string]map[string]string
	audiences  map[string]query.Expr
	formulas   map[string]query.Metric
}

type users map[string]bool

type event struct {
	days   map[period.Day]*day
	hourly bool
	live   bool
	keep   time.Duration
	// through is the last day of any file that held the event.
	through period.Day
	// keys is set for an attached event.
	keys  *Keys
	keeps Keeps
}

type day struct {
	users users
	hours map[int]users
	// from is when its lifetime began.
	from, deadline time.Time
	deleted        bool
	// untimed says that some of it was stored without an hour, and reborn that it was written after it expired.
	untimed, reborn bool
	// had is how many users it is known to have had before it was reborn.
	had int64

	totals map[string]*userDay
	coverage
	// files holds the rows of each import that kept occurrences.
	files map[string]bool
}

type tag struct {
	users             users
	created, deadline time.Time
}

// Event is one thing that a user did.
type Event struct {
	Name, User string
	When       period.Hour
	// Timed is false when only the day is known.
	Timed bool
	// Amounts holds decimals as they were typed.
	Amounts, Properties map[string]string
}

// String has all of an event, in a form that is short enough for a log.
func (e Event) String() string {
	when := e.When.Day.String()
	if e.Timed {
		when = e.When.String()
	}
	return strings.NewReplacer(" map[]", "", "map[", "[").Replace(fmt.Sprintf("{%s %s %s %v %v}", e.Name, e.User, when, e.Amounts, e.Properties))
}

// New returns an empty store.
func New(now time.Time) *Model {
	return &Model{
		Now: now, Crowds: map[string]int{}, all: users{},
		events: map[string]*event{}, tags: map[string]*tag{}, dimensions: map[string]map[string]string{},
		audiences: map[string]query.Expr{}, formulas: map[string]query.Metric{},
	}
}

// Today is the day in the store's zone.
func (m *Model) Today() period.Day { return period.DayOf(m.Now) }

func (m *Model) over(deadline time.Time) bool { return !deadline.IsZero() && !m.Now.Before(deadline) }

func (m *Model) event(name string) *event {
	if m.events[name] == nil {
		m.events[name] = &event{days: map[period.Day]*day{}, keep: keep}
	}
	return m.events[name]
}

// CountHours switches on counting an event by the hour.
func (m *Model) CountHours(name string) { m.event(name).hourly = true }

// Record writes an event live, and reports whether it is the user's first that day.
func (m *Model) Record(e Event) bool {
	m.Keep(e.Name, e.Carries())
	into, first := m.event(e.Name), m.add(e)
	into.live = true
	d := into.days[e.When.Day]
	if d.write(into.keeps); len(into.keeps.facets()) == 0 {
		d.of(e.User).write(into.keeps)
	} else {
		d.of(e.User).add(into.keeps, e)
	}
	return first
}

func (m *Model) add(e Event) bool {
	into := m.event(e.Name)
	d := into.days[e.When.Day]
	if d == nil || m.over(d.deadline) {
		from := (e.When.Day + 1).Start(m.Now.Location())
		if m.Now.After(from) {
			from = m.Now
		}
		old := d
		d = &day{users: users{}, hours: map[int]users{}, from: from, deadline: after(from, into.keep), reborn: old != nil && !old.deleted}
		d.totals, d.files = map[string]*userDay{}, map[string]bool{}
		if d.reborn && !old.reborn {
			d.had = m.size(old.users)
		} else if d.reborn && old.had > 0 {
			d.had = max(old.had, m.size(old.users))
		}
		into.days[e.When.Day] = d
	}
	if e.Timed && into.hourly {
		if d.hours[e.When.Clock] == nil {
			d.hours[e.When.Clock] = users{}
		}
		d.hours[e.When.Clock][e.User] = true
	} else {
		d.untimed = true
	}
	first := !d.users[e.User]
	d.users[e.User], m.all[e.User] = true, true
	return first
}

// SetTag gives or takes a tag, and reports whether that changed it. A lifetime
// other than 0 counts only if this write starts the tag.
func (m *Model) SetTag(name, user string, has bool, lifetime time.Duration) bool {
	t := m.tags[name]
	if t == nil || m.over(t.deadline) {
		t = &tag{users: users{}, created: m.Now, deadline: after(m.Now, lifetime)}
		m.tags[name] = t
	}
	changed := t.users[user] != has
	if t.users[user] = has; has {
		m.all[user] = true
	}
	return changed
}

// SetValue gives a user a value of a dimension. An empty one clears it.
func (m *Model) SetValue(dimension, user, value string) {
	if m.dimensions[dimension] == nil {
		m.dimensions[dimension] = map[string]string{}
	}
	m.dimensions[dimension][user], m.all[user] = value, true
}

// Value is a user's value of a dimension, or empty.
func (m *Model) Value(dimension, user string) string { return m.dimensions[dimension][user] }

// SaveAudience makes a name stand for a query.
func (m *Model) SaveAudience(name string, expr query.Expr) { m.audiences[name] = expr }

// Users lists the users of whom something holds. A crowd is one id.
func (m *Model) Users(holds func(user string) bool) []string {
	var found []string
	for user := range m.all {
		if holds(user) {
			found = append(found, user)
		}
	}
	return found
}

func (m *Model) weight(user string) int64 { return int64(max(1, m.Crowds[user])) }

func (m *Model) size(some users) (n int64) {
	for user := range some {
		n += m.weight(user)
	}
	return n
}

// Count counts the users of whom something holds.
func (m *Model) Count(holds func(user string) bool) int64 {
	var count int64
	for _, user := range m.Users(holds) {
		count += m.weight(user)
	}
	return count
}
