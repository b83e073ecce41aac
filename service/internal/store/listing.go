package store

import (
	"context"
	"slices"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/bitmap"
)

// indexesPerPipeline bounds the replies of one step of a walk over all indexes.
const indexesPerPipeline = 100

// Listing is a whole index: the entries of one name in one segment.
type Listing struct {
	Record  *Record
	Segment Segment
	// Entries has those of the name's own sets, and Unions those of the unions that upkeep has made of them.
	Entries, Unions map[Part]Entry

	// shadowed has the tiny sets of days that have another entry too.
	shadowed map[Part]Entry
	lostAt   string
	life     life
}

// mayHoldAny reports whether a set may have any of some users: it has an entry that does not rule them out, or may have lost one with the index.
func (l Listing) mayHoldAny(set Set, users bitmap.Set) bool {
	entry, listed := l.Entries[set.Part]
	if members, tiny := entry.Tiny(); tiny {
		return members.Among(users).Len() > 0
	}
	return listed || lostWithIndex(l.lostAt, set.Term)
}

// expiredEarly reports whether an entry expired before its term. It must stay, so that its set reads as lost and not as
// empty.
func (l Listing) expiredEarly(part Part, now int64) bool {
	term := l.Record.termOf(part)
	return l.Entries[part].early(term) && !term.Expired(now)
}

// hasDeletedDays reports whether the index still has days that the record marks as deleted.
func (l Listing) hasDeletedDays() bool {
	for part := range l.Entries {
		if l.Record.termOf(part).Has(Deleted) {
			return true
		}
	}
	return false
}

// EachIndex calls visit with the indexes of the records, some at a time.
func (s *Store) EachIndex(ctx context.Context, records []*Record, visit func([]Listing) error) error {
	var all []Listing
	for _, record := range records {
		for _, segment := range record.Segments {
			all = append(all, Listing{Record: record, Segment: segment})
		}
	}
	return s.readListings(ctx, all, visit)
}

// readListings fills in the entries of listings that have a record and a segment, and calls visit with some at a time.
func (s *Store) readListings(ctx context.Context, all []Listing, visit func([]Listing) error) error {
	for batch := range slices.Chunk(all, indexesPerPipeline) {
		reads := make([]*redis.MapStringStringCmd, len(batch))
		err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
			for i, listing := range batch {
				reads[i] = p.HGetAll(ctx, s.indexKey(listing.Segment, listing.Record.Name))
			}
		})
		if err != nil {
			return err
		}
		listings := slices.Clone(batch)
		for i, read := range reads {
			listings[i].fill(read.Val())
		}
		if err := visit(listings); err != nil {
			return err
		}
	}
	return nil
}

func (l *Listing) fill(index hash) {
	l.lostAt, l.life = index[fieldIndexLost], life(index[fieldLife])
	l.Entries, l.Unions, l.shadowed = make(map[Part]Entry, len(index)), nil, nil
	for field, text := range index {
		part, into := partOf(field), &l.Entries
		switch {
		case part == "":
			continue
		case part.IsUnion():
			into = &l.Unions
		case isTiny(text) && index[string(part)] != "" && field != string(part):
			into = &l.shadowed
		}
		if *into == nil {
			*into = map[Part]Entry{}
		}
		(*into)[part] = parseEntry(text)
	}
}
