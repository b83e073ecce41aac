package store

import (
	"context"
	"unsafe"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/bitmap"
)

// Read is some sets of one name in one segment.
type Read struct {
	Segment Segment
	Sets    []Set
	// Tally marks the sets whose counts are needed. The store has them all anyway.
	Tally []bool
	// Entries has one for each set. Survey fills it, and Fetch corrects it.
	Entries []Entry
	// Members has one for each set after Fetch.
	Members []bitmap.Set
}

// Survey fills in the entries of reads, and checks that the keys they list exist.
func (s *Store) Survey(ctx context.Context, reads []*Read) error {
	indexes := make([]indexRead, len(reads))
	err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for i, read := range reads {
			indexes[i] = s.readIndex(ctx, p, read.Segment, read.Sets)
		}
	})
	if err != nil {
		return err
	}
	now := s.now()
	listed := make([]int, len(reads))
	found := make([]*redis.IntCmd, len(reads))
	err = s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for i, read := range reads {
			read.Entries = make([]Entry, len(read.Sets))
			keys := make([]string, 0, len(read.Sets))
			for j, set := range read.Sets {
				if read.Entries[j] = indexes[i].entry(j, now); read.Entries[j].Count > 0 {
					keys = append(keys, s.keys.data(read.Segment, set.Name, set.Part))
				}
			}
			if listed[i] = len(keys); len(keys) > 0 {
				found[i] = p.Exists(ctx, keys...)
			}
		}
	})
	if err != nil {
		return err
	}
	var short []*Read
	for i, read := range reads {
		if listed[i] > 0 && int(found[i].Val()) != listed[i] {
			short = append(short, read)
		}
	}
	return s.findAbsent(ctx, short)
}

// findAbsent looks at each key of reads that have fewer than their entries list.
func (s *Store) findAbsent(ctx context.Context, reads []*Read) error {
	found := make([][]*redis.IntCmd, len(reads))
	after := make([]indexRead, len(reads))
	err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for i, read := range reads {
			for _, set := range read.Sets {
				found[i] = append(found[i], p.Exists(ctx, s.keys.data(read.Segment, set.Name, set.Part)))
			}
			after[i] = s.readIndex(ctx, p, read.Segment, read.Sets)
		}
	})
	if err != nil {
		return err
	}
	for i, read := range reads {
		for j, before := range read.Entries {
			if before.Count == 0 || found[i][j].Val() == 1 {
				continue
			}
			// A key also goes when its last member is removed, but then the stamp changes.
			read.Entries[j] = after[i].entry(j, s.now())
			if stamp := read.Entries[j].Stamp; stamp == before.Stamp || stamp == "" {
				read.Entries[j] = Entry{Harm: Lost}
			}
		}
	}
	return nil
}

// Fetch fills in the members of surveyed reads. The sets of one read come from
// one MGET, so they are of the same instant. An entry keeps its stamp only if
// that was the same before and after, so only then may the members be cached.
func (s *Store) Fetch(ctx context.Context, reads []*Read) error {
	expected := 0
	for _, read := range reads {
		for _, entry := range read.Entries {
			expected += entry.Bytes
		}
	}
	data := make([]*redis.SliceCmd, len(reads))
	after := make([]indexRead, len(reads))
	err := s.pipeBytes(ctx, expected, func(p redis.Pipeliner) {
		for i, read := range reads {
			data[i] = s.readData(ctx, p, read.Segment, read.Sets)
			after[i] = s.readIndex(ctx, p, read.Segment, read.Sets)
		}
	})
	if err != nil {
		return err
	}
	now := s.now()
	for i, read := range reads {
		read.Members = make([]bitmap.Set, len(read.Sets))
		for j, encoded := range texts(data[i]) {
			entry, later := &read.Entries[j], after[i].entry(j, now)
			members, err := decode(encoded)
			steady := entry.Stamp == later.Stamp
			switch {
			case entry.Harm == Lost:
			case err != nil, steady && entry.Count > 0 && members.Len() != entry.Count, !steady && later.Stamp == "":
				*entry = Entry{Harm: Lost}
			case !steady:
				*entry = Entry{Count: members.Len(), Harm: max(entry.Harm, later.Harm)}
				read.Members[j] = members
			case entry.Count > 0:
				read.Members[j] = members
			}
		}
	}
	return nil
}

// pipeBytes runs a pipeline whose replies or arguments take about that many bytes.
func (s *Store) pipeBytes(ctx context.Context, bytes int, fill func(redis.Pipeliner)) error {
	weight := int64(min(bytes, maxInFlight))
	if err := s.inFlight.Acquire(ctx, weight); err != nil {
		return err
	}
	defer s.inFlight.Release(weight)
	return s.redis.Pipe(ctx, fill)
}

func (s *Store) readData(ctx context.Context, p redis.Pipeliner, segment Segment, sets []Set) *redis.SliceCmd {
	keys := make([]string, len(sets))
	for i, set := range sets {
		keys[i] = s.keys.data(segment, set.Name, set.Part)
	}
	return p.MGet(ctx, keys...)
}

// decode shares the reply's memory with the set, which never changes it.
func decode(encoded string) (bitmap.Set, error) {
	return bitmap.Decode(unsafe.Slice(unsafe.StringData(encoded), len(encoded)))
}
