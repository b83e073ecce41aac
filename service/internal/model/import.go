package model

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"rollcall/service/period"
)

// Mode is what an import does about totals that are already stored.
type Mode int

// The modes: the default, --add and --overwrite.
const (
	Refuse Mode = iota
	Add
	Overwrite
)

// File is one import. Keeps is what it is told to keep.
type File struct {
	Events []Event
	Keeps  Keeps
	Mode   Mode
}

// Outcome counts the users' days of an import by what becomes of their totals.
type Outcome struct {
	Written, Equal, Changed, Repeated int64
	// Refused says that the import must be refused, and Doubtful that it may be: it would change a zero, or a lack of
	// a value, that a store cannot tell from one that was never kept.
	Refused, Doubtful bool
}

// fate is what an import does with one user's day.
type fate int

const (
	written fate = iota
	equal
	added
	replaced
	repeated
	doubtful
	refused
)

// part is the rows of one event in a file.
type part struct {
	name  string
	keeps Keeps
	mode  Mode
	rows  map[period.Day]map[string][]Event
	// plain says that neither the import nor the event keeps anything, so that the rows leave no occurrences.
	plain bool
	// text is the same for the same rows in any order.
	text string
}

func (m *Model) parts(file File) (parts []part) {
	byName := map[string][]Event{}
	for _, e := range file.Events {
		byName[e.Name] = append(byName[e.Name], e)
	}
	for name, events := range byName {
		p := part{name: name, mode: file.Mode, rows: map[period.Day]map[string][]Event{}}
		offered, lines := m.Keeps(name), []string{}
		for _, e := range events {
			if p.rows[e.When.Day] == nil {
				p.rows[e.When.Day] = map[string][]Event{}
			}
			p.rows[e.When.Day][e.User] = append(p.rows[e.When.Day][e.User], e)
			offered, lines = offered.with(e.Carries()), append(lines, fmt.Sprint(e))
		}
		among := func(columns, names []string) []string {
			return slices.DeleteFunc(slices.Clone(columns), func(column string) bool { return !slices.Contains(names, column) })
		}
		times := file.Keeps.Times || len(file.Keeps.Amounts) > 0 || m.Keeps(name).Times
		p.keeps = Keeps{times, among(file.Keeps.Amounts, offered.Amounts), among(file.Keeps.Properties, offered.Properties)}
		p.plain = len(p.keeps.with(m.Keeps(name)).facets()) == 0
		p.text = strings.Join(slices.Sorted(slices.Values(lines)), "\n")
		parts = append(parts, p)
	}
	return parts
}

// Judge says what Import would do, and changes nothing.
func (m *Model) Judge(file File) (o Outcome) {
	for _, p := range m.parts(file) {
		if p.plain {
			continue
		}
		for date, rows := range p.rows {
			for user := range rows {
				f, changed := m.fate(p, date, user), &o.Changed
				*cmp.Or(map[fate]*int64{written: &o.Written, equal: &o.Equal, repeated: &o.Repeated}[f], changed) += m.weight(user)
				o.Refused, o.Doubtful = o.Refused || f == refused, o.Doubtful || f == doubtful
			}
		}
	}
	return o
}

func (m *Model) fate(p part, date period.Day, user string) fate {
	e := m.events[p.name]
	if e == nil || e.days[date] == nil || m.over(e.days[date].deadline) {
		return written
	}
	d, incoming := e.days[date], &userDay{}
	incoming.add(p.keeps, p.rows[date][user]...)
	stored := cmp.Or(d.totals[user], &userDay{})
	same := func(facets []facet) bool { return maps.Equal(stored.seenBy(facets), incoming.seenBy(facets)) }
	storedWhere := func(wanted func(facet) bool) []facet {
		return slices.DeleteFunc(slices.Collect(maps.Keys(stored.kept)), func(f facet) bool { return !wanted(f) })
	}
	switch {
	case len(stored.occurrences) == 0:
		return written
	case p.mode == Add && d.files[p.text]:
		return repeated
	case p.mode == Add:
		return added
	case p.mode == Overwrite && same(slices.Concat(p.keeps.facets(), storedWhere(stored.shows))):
		return equal
	case p.mode == Overwrite:
		return replaced
	case same(p.keeps.facets()):
		return equal
	case same(storedWhere(func(facet) bool { return true })) && len(storedWhere(func(f facet) bool { return incoming.kept[f] == 0 })) == 0:
		return replaced
	case same(storedWhere(func(f facet) bool { return stored.shows(f) || d.state(f) == Complete && incoming.kept[f] > 0 })):
		return doubtful
	case !p.keeps.Times:
		return added
	}
	return refused
}

// shows reports whether a facet has left anything but zeros and no values.
func (u *userDay) shows(f facet) bool {
	if f.property != "" {
		return slices.ContainsFunc(u.occurrences, func(o occurrence) bool { return o.properties[f.property] != "" })
	}
	sums := map[string]*big.Rat{}
	for _, o := range u.occurrences {
		values := maps.Clone(o.properties)
		maps.DeleteFunc(values, func(_, value string) bool { return value == "" })
		key := fmt.Sprint(values)
		sums[key] = new(big.Rat).Add(cmp.Or(sums[key], new(big.Rat)), o.adds(f.amount))
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(sums)), func(sum *big.Rat) bool { return sum.Sign() != 0 })
}

// seenBy is a user's day as far as some facets tell: the totals of each combination of their properties.
func (u *userDay) seenBy(facets []facet) map[string]string {
	groups := map[string][]occurrence{}
	for _, o := range u.occurrences {
		var key []byte
		for _, f := range facets {
			if f.property != "" {
				key = fmt.Appendf(key, "%q", o.properties[f.property])
			}
		}
		groups[string(key)] = append(groups[string(key)], o)
	}
	seen := map[string]string{}
	for key, group := range groups {
		seen[key] = ""
		for _, f := range facets {
			if f.property == "" {
				seen[key] += total(group, f.amount).String() + " "
			}
		}
	}
	return seen
}

// Import writes a file that was not refused.
func (m *Model) Import(file File) {
	var last period.Day
	for _, p := range m.parts(file) {
		m.Keep(p.name, p.keeps)
		for date := range p.rows {
			m.importDay(p, date)
			last = max(last, date)
		}
	}
	for _, e := range file.Events {
		m.event(e.Name).through = max(m.event(e.Name).through, last)
	}
}

func (m *Model) importDay(p part, date period.Day) {
	var (
		d       *day
		changed bool
	)
	for user, rows := range p.rows[date] {
		f := m.fate(p, date, user)
		for _, e := range rows {
			m.add(e)
		}
		d = m.events[p.name].days[date]
		switch {
		case p.plain:
			d.of(user).write(p.keeps)
		case f == written || f == added:
			d.of(user).add(p.keeps, rows...)
		case f == replaced || f == doubtful || f == equal && p.mode == Overwrite:
			delete(d.totals, user)
			d.of(user).add(p.keeps, rows...)
		}
		if changed = changed || f != equal && f != repeated || p.plain; p.mode != Add {
			d.of(user).backfill(p.keeps)
		}
	}
	everyone := len(p.rows[date]) == len(d.users)
	if everyone && p.mode == Overwrite {
		d.coverage, changed = coverage{}, true
	}
	if changed {
		d.write(p.keeps)
	}
	if everyone && p.mode != Add {
		d.backfill(p.keeps)
	}
	if !p.plain {
		d.files[p.text] = true
	}
	if d.had > 0 && m.size(d.users) >= d.had {
		d.reborn = false
	}
}
