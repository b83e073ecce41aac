package compile

import (
	"maps"
	"slices"
	"strings"

	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
)

// origin is the day from which an event's history is known.
type origin struct {
	day period.Day
	// first says that nothing of the event was ever stored before that day.
	first bool
}

// beginning is the first day that is still kept of any event in a query. With none it lies after every day.
func (c *Compiler) beginning(q *Query) period.Day {
	first := period.Calendar().To + 1
	for _, record := range q.framing {
		first = min(first, c.beginningOf(record))
	}
	return first
}

func (c *Compiler) beginningOf(event *store.Record) period.Day {
	day, ok := event.FirstKept(c.now.Unix())
	if !ok {
		return period.Calendar().To + 1
	}
	c.origins[event.Name] = originOf(event, day)
	return day
}

// originOf goes back from an event's first kept day over those on which only others of its attached family have keys.
func originOf(record *store.Record, kept period.Day) origin {
	for _, day := range slices.Backward(record.Within(period.Range{From: period.Calendar().From, To: kept - 1})) {
		if day.Day != kept-1 || day.Standing != store.Vacant {
			break
		}
		kept = day.Day
	}
	return origin{day: kept, first: record.Attached == nil && record.LostAt == 0 && record.Days[0].Day == kept}
}

// FamilyOf is a name up to and with its first colon or slash. It is empty for a name that has neither.
func FamilyOf(name string) string { return name[:strings.IndexAny(name, ":/")+1] }

// historyNotes says from which day each event is known that the question looks back over.
func (c *Compiler) historyNotes() (notes []message.Message) {
	var members []string
	subjects, earliest := map[period.Day][]string{}, period.Calendar().To
	for name, o := range c.origins {
		// A stored member of a family may first occur long after the family began, which only all the other members could tell.
		if o.first && FamilyOf(name) != "" {
			members, earliest = append(members, query.Quote(name)), min(earliest, o.day)
		} else {
			subjects[o.day] = append(subjects[o.day], query.Quote(name))
		}
	}
	if days := slices.Sorted(maps.Keys(subjects)); len(days) > listed {
		notes = append(notes, message.New("The histories of the events begin between %s and %s; anything earlier is not known.", days[0], days[len(days)-1]))
	} else {
		for _, day := range days {
			slices.Sort(subjects[day])
			notes = append(notes, message.New("The history of %s begins on %s; anything earlier is not known.", some(subjects[day]), day))
		}
	}
	if slices.Sort(members); len(members) > 0 {
		notes = append(notes, message.New("The earliest record of %s is from %s; the days before count as having no users.", some(members), earliest))
	}
	return notes
}
