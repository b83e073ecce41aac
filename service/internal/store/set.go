package store

import (
	"rollcall/service/period"
)

// Set names one set of users, with the term that the catalog gives it.
type Set struct {
	Name string
	Part Part
	Term Term
	// among is about how many sets share its index, or 0 if that is not known.
	among int
	// These are copied from the record that gave the term, to tell later whether it has changed.
	life    life
	version string
	imports int64
}

func (r *Record) set(part Part, term Term) Set {
	set := Set{Name: r.Name, Part: part, Term: term, life: r.life, version: r.version, imports: r.imports}
	if r.Kind == Dimension {
		set.among = Slices
	} else if !r.Hourly {
		if set.among = len(r.Days); !r.Keeps.IsZero() {
			set.among *= 2
		}
	}
	return set
}

// Day returns a day of an event.
func (r *Record) Day(day period.Day) Set {
	if found := r.Within(period.Daily.Of(day)); len(found) > 0 {
		return r.SetOf(found[0])
	}
	return r.set(DayPart(day), Term{})
}

// SetOf is Day for one of the record's own days.
func (r *Record) SetOf(day Day) Set {
	if day.part == "" {
		day.part = DayPart(day.Day)
	}
	return r.set(day.part, day.Term)
}

// Hour returns an hour of an event, which lives as long as its day.
func (r *Record) Hour(hour period.Hour) Set {
	set := r.set(HourPart(hour), r.Term(hour.Day))
	set.among = 0
	return set
}

// Tag returns the set of a tag.
func (r *Record) Tag() Set { return r.set(TagPart, r.Undated) }

// Slice returns one bit of a dimension.
func (r *Record) Slice(bit int) Set { return r.set(SlicePart(bit), r.Undated) }

// Sets lists every set of the name in some days, or the undated ones, in groups
// that change together: a day with its hours and totals, or the slices of a dimension.
func (r *Record) Sets(days period.Range) [][]Set {
	switch r.Kind {
	case Tag:
		return [][]Set{{r.Tag()}}
	case Dimension:
		slices := make([]Set, Slices)
		for bit := range slices {
			slices[bit] = r.Slice(bit)
		}
		return [][]Set{slices}
	}
	var groups [][]Set
	for _, day := range r.Within(days) {
		sets := []Set{r.SetOf(day)}
		for clock := 0; day.Has(WithHours) && clock < 24; clock++ {
			sets = append(sets, r.Hour(period.Hour{Day: day.Day, Clock: clock}))
		}
		if day.Coverage.Some != 0 || !r.Keeps.IsZero() || r.LostAt != 0 { // after a loss or a failover the term may not know
			sets = append(sets, sets[0].Totals())
		}
		groups = append(groups, sets)
	}
	return groups
}

// termOf returns the term of a part: that of its day, or the name's only one. A union has none.
func (r *Record) termOf(part Part) Term {
	if r.Kind != Event || part.IsUnion() {
		return r.Undated
	}
	day, _ := part.day()
	return r.Term(day)
}
