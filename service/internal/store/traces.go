package store

import (
	"context"
	"slices"

	"github.com/redis/go-redis/v9"

	"rollcall/service/period"
)

// traces is what the index of an event in one segment tells of who was there on which day.
type traces struct {
	// unsure has the days on which anyone may have been: their sets have a key, or something is amiss with them.
	unsure []period.Day
	// tiny has the members of the other days.
	tiny []trace
}

type trace struct {
	position uint32
	day      period.Day
}

// tracesOf returns nil for an index that has been lost, and so rules nothing out.
func tracesOf(event *Record, index hash) *traces {
	if index[fieldIndexLost] != "0" {
		return nil
	}
	t := &traces{tiny: make([]trace, 0, 2*len(index))}
	for _, day := range event.Days {
		text := index.entryOf(event.SetOf(day).Part)
		if text == "" {
			continue
		}
		entry := parseEntry(text)
		if !entry.tiny || entry.Harm != Unharmed || entry.deadline != day.Deadline {
			t.unsure = append(t.unsure, day.Day)
			continue
		}
		for list := entry.list(); list != ""; list = list[3:] {
			t.tiny = append(t.tiny, trace{firstOf(list), day.Day})
		}
	}
	return t
}

func (t *traces) of(position uint32) []period.Day {
	days := slices.Clip(t.unsure)
	for _, each := range t.tiny {
		if each.position == position {
			days = append(days, each.day)
		}
	}
	return days
}

// Lead is the days of an event on which a user may have done it. On its other days they did not, and nothing has been lost.
type Lead struct {
	// Known is false where no day can be ruled out.
	Known bool
	// Days is in no order, and must not be changed.
	Days []period.Day
}

// Leads narrows the search for a user in many names, with two commands for each event. It gives one Lead for each record.
func (s *Store) Leads(ctx context.Context, records []*Record, user Offset) ([]Lead, error) {
	segment, position := user.Split()
	r, leads := s.recollect(ctx), make([]Lead, len(records))
	var unread []int
	for i, record := range records {
		if record.Kind != Event || record.Attached != nil || record.LostAt != 0 || user == Unknown || !record.HasSegment(segment) {
			continue
		}
		if item, found := r.find(ofTraces, place{segment, record.Name}); found && item.version == record.version {
			leads[i] = Lead{true, item.traces.of(position)}
		} else {
			unread = append(unread, i)
		}
	}
	if unread == nil {
		return leads, nil
	}
	return leads, inParts(ctx, len(unread), func(ctx context.Context, from, to int) error {
		some := make([]*Record, to-from)
		for i := range some {
			some[i] = records[unread[from+i]]
		}
		return s.readTraces(ctx, r, segment, some, func(i int, t *traces) { leads[unread[from+i]] = Lead{true, t.of(position)} })
	})
}

// readTraces gives take the traces of those events whose index is whole, and whose record has not changed since it was read.
func (s *Store) readTraces(ctx context.Context, r recollection, segment Segment, events []*Record, take func(int, *traces)) error {
	indexes, current := make([]*redis.MapStringStringCmd, len(events)), versions{}
	reading, err := r.read(func() error {
		return s.redis.Pipe(ctx, func(p redis.Pipeliner) {
			for i, event := range events {
				indexes[i] = p.HGetAll(ctx, s.indexKey(segment, event.Name))
			}
		})
	})
	if err != nil {
		return err
	}
	err = s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for _, event := range events {
			s.readVersion(ctx, p, current, event.Name)
		}
	})
	for i := 0; i < len(events) && err == nil; i++ {
		if t := tracesOf(events[i], indexes[i].Val()); t != nil && current.of(events[i].Name) == events[i].version {
			take(i, t)
			item := memoItem{read: reading, bytes: traceBytes * (cap(t.tiny) + len(t.unsure)), traces: t, version: events[i].version}
			r.keep(ofTraces, place{segment, events[i].Name}, item)
		}
	}
	return err
}
