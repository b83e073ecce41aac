package model

import (
	"maps"
	"math/big"
	"slices"

	"rollcall/service/period"
)

// Keeps is what is kept of an event's occurrences, beyond who did it on which day.
type Keeps struct {
	Times               bool
	Amounts, Properties []string
}

func (k Keeps) with(other Keeps) Keeps {
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	amounts := union(k.Amounts, other.Amounts)
	return Keeps{k.Times || other.Times || len(amounts) > 0, amounts, union(k.Properties, other.Properties)}
}

// facet is one thing that is kept: an amount, a property or, with neither, times.
type facet struct{ amount, property string }

func (k Keeps) facets() (facets []facet) {
	if k.Times {
		facets = append(facets, facet{})
	}
	for _, name := range k.Amounts {
		facets = append(facets, facet{amount: name})
	}
	for _, name := range k.Properties {
		facets = append(facets, facet{property: name})
	}
	return facets
}

// Carries is what an event comes to keep by a live write of this occurrence.
func (e Event) Carries() Keeps {
	return Keeps{Amounts: slices.Collect(maps.Keys(e.Amounts)), Properties: slices.Collect(maps.Keys(e.Properties))}
}

// Keep adds to what an event keeps from now on.
func (m *Model) Keep(name string, more Keeps) { m.event(name).keeps = m.event(name).keeps.with(more) }

// Keeps is what an event keeps.
func (m *Model) Keeps(name string) Keeps {
	if m.events[name] == nil {
		return Keeps{}
	}
	return m.events[name].keeps
}

// occurrence is what a write kept of one.
type occurrence struct {
	counted    bool
	amounts    map[string]*big.Rat
	properties map[string]string
}

func (k Keeps) of(e Event) occurrence {
	o := occurrence{k.Times, map[string]*big.Rat{}, map[string]string{}}
	for _, name := range k.Amounts {
		if text, given := e.Amounts[name]; given {
			exact, _ := new(big.Rat).SetString(text)
			o.amounts[name], _ = exact.SetString(exact.FloatString(6)) // halves go away from zero
		}
	}
	for _, name := range k.Properties {
		o.properties[name] = e.Properties[name]
	}
	return o
}

// adds is what the occurrence adds to an amount, or to times if that is empty.
func (o occurrence) adds(amount string) *big.Rat {
	switch {
	case amount == "" && o.counted:
		return big.NewRat(1, 1)
	case o.amounts[amount] != nil:
		return o.amounts[amount]
	}
	return new(big.Rat)
}

// coverage counts writes, and those of them that kept each facet.
type coverage struct {
	writes int
	kept   map[facet]int
}

func (c *coverage) write(k Keeps) {
	if c.writes++; c.kept == nil {
		c.kept = map[facet]int{}
	}
	for _, f := range k.facets() {
		c.kept[f]++
	}
}

// backfill makes it as if every write had kept these.
func (c *coverage) backfill(k Keeps) {
	for _, f := range k.facets() {
		c.kept[f] = c.writes
	}
}

func (c *coverage) state(f facet) States {
	switch c.kept[f] {
	case c.writes:
		return Complete
	case 0:
		return Missing
	}
	return Partial
}

func (c *coverage) lacks(f facet) bool { return c.state(f) == Missing }

// userDay is one user's occurrences on one day, and the writes that brought them.
type userDay struct {
	occurrences []occurrence
	coverage
}

func (d *day) of(user string) *userDay {
	if d.totals[user] == nil {
		d.totals[user] = &userDay{}
	}
	return d.totals[user]
}

func (u *userDay) add(k Keeps, events ...Event) {
	u.write(k)
	for _, e := range events {
		u.occurrences = append(u.occurrences, k.of(e))
	}
}

// covers is the states that a day may have for a facet. The writes to it give one. The users who are in it now may give
// another, after an undo or an overwrite, and a store is free to know that.
func (d *day) covers(f facet) States {
	var present States
	for _, u := range d.totals {
		present |= u.state(f)
	}
	allowed := d.state(f) | shared(present)
	if allowed&Complete != 0 && allowed&Missing != 0 {
		allowed |= Partial
	}
	return allowed
}

// coversAll is the states that a day may have for a number that needs several facets: the worst of theirs.
func (d *day) coversAll(facets []facet) States {
	allowed := Complete
	for _, f := range facets {
		own := d.covers(f)
		best := max(allowed&-allowed, own&-own) // a better state has a lower bit
		allowed = (allowed | own) &^ (best - 1)
	}
	return allowed
}

// PropertyValues lists, sorted, the values that the occurrences of some days have.
func (m *Model) PropertyValues(name, property string, days period.Range) []string {
	found := map[string]bool{}
	for date, d := range m.event(name).days {
		if !days.Contains(date) || m.over(d.deadline) {
			continue
		}
		for _, u := range d.totals {
			for _, o := range u.occurrences {
				found[o.properties[property]] = true
			}
		}
	}
	delete(found, "")
	return slices.Sorted(maps.Keys(found))
}
