package store

import (
	"context"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/ledger"
)

// Read is some sets of one name in one segment.
type Read struct {
	Segment Segment
	Sets    []Set
	// Tally marks the sets whose counts the question needs. The store's indexes give every count anyway.
	Tally []bool
	// Entries has one for each set. Survey fills it, and Fetch corrects it.
	Entries []Entry
	// Members has one for each set after Fetch.
	Members []bitmap.Set
	// Tables has, by their places, the totals among the sets that have been fetched or held.
	Tables map[int]*ledger.Table
	// Held has, by their places, the members of the sets that must not be read again: see Hold.
	Held map[int]bitmap.Set
	// Erasing is the users whose erasure is under way. Every set is read without them.
	Erasing bitmap.Set

	holds int
	// indexLost says that the index has vanished at some time, so that what it lacks depends on a set's term.
	indexLost bool
	// recalled is when the entries were read, if they came from the memo.
	recalled conn.Reading
}

// Subset returns a read with room for some of the sets, which the caller adds with their entries in order to fetch them.
func (r *Read) Subset(room int) Read {
	return Read{Segment: r.Segment, Sets: make([]Set, 0, room), Entries: make([]Entry, 0, room), Erasing: r.Erasing, recalled: r.recalled}
}

// Fetch fills in the members of surveyed reads. An entry keeps its stamp only if that was
// the same before and after. Only then may the members be cached, and are they of the survey's instant.
func (s *Store) Fetch(ctx context.Context, reads []*Read) error {
	defer seenIn(ctx).noteRead()
	expected := 0
	for _, read := range reads {
		for _, entry := range read.Entries {
			expected += entry.Bytes
		}
	}
	data := make([]contents, len(reads))
	after := make([]indexRead, len(reads))
	err := s.pipeBytes(ctx, expected, func(p redis.Pipeliner) {
		for i, read := range reads {
			data[i] = s.readContents(ctx, p, read.Segment, read.Sets)
			after[i] = s.readIndex(ctx, p, read.Segment, read.Sets)
		}
	})
	if err != nil {
		return err
	}
	now := s.now()
	for i, read := range reads {
		read.Members = make([]bitmap.Set, len(read.Sets))
		for j, c := range data[i].each() {
			if read.Sets[j].Part.IsTotals() {
				read.Entries[j] = read.reconcileTotals(j, read.Entries[j], after[i].entry(j, now), c)
				continue
			}
			later, encoded, err := s.settle(ctx, read.Segment, after[i], j, c.encoded)
			if err != nil {
				return err
			}
			read.Entries[j], read.Members[j] = reconcile(read.Entries[j], later.entry(0, now), encoded)
			if read.Erasing.Len() > 0 {
				read.Members[j] = read.Members[j].Without(read.Erasing)
				read.Entries[j].Count = read.Members[j].Len()
				read.Entries[j].unstamp()
			}
		}
	}
	return nil
}

// settle takes the bytes of a set's key, and an index that was read after them, in which the set is the i-th. It returns the
// set's entry alone, with the bytes that it has. If the key was absent, the set may be tiny, or may have been so just then.
func (s *Store) settle(ctx context.Context, segment Segment, after indexRead, i int, encoded string) (indexRead, string, error) {
	set, stored, lostAt := after.sets[i:i+1], after.stored(i), after.lostAt()
	for before := ""; encoded == "" && stored != before && parseEntry(stored).keyed(); {
		var data *redis.SliceCmd
		err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
			data, after = s.readData(ctx, p, segment, set), s.readIndex(ctx, p, segment, set)
		})
		if err != nil {
			return indexRead{}, "", err
		}
		before, stored, lostAt, encoded = stored, after.stored(0), after.lostAt(), texts(data)[0]
	}
	if isTiny(stored) {
		encoded = parseTiny(stored).list()
	}
	return indexRead{sets: set, given: []string{lostAt, stored}}, encoded, nil
}

// reconcile decodes the bytes of a set that were read between two readings of its entry, and returns the entry that fits them.
func reconcile(entry, later Entry, encoded string) (Entry, bitmap.Set) {
	members, err := decode(encoded)
	steady := entry.Stamp == later.Stamp
	switch {
	case entry.Harm == Lost:
		return entry, bitmap.Set{}
	case err != nil, steady && entry.Count > 0 && members.Len() != entry.Count, !steady && later.Stamp == "":
		return Entry{Harm: Lost}, bitmap.Set{}
	case !steady:
		return Entry{Count: members.Len(), Bytes: len(encoded), Harm: max(entry.Harm, later.Harm)}, members
	case entry.Count == 0:
		return entry, bitmap.Set{}
	}
	return entry, members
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
	return p.MGet(ctx, s.dataKeys(segment, sets)...)
}

// decode shares the reply's memory with the set, which never changes it.
func decode(encoded string) (bitmap.Set, error) {
	return bitmap.Decode(bytesOf(encoded))
}
