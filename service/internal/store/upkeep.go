package store

import (
	"context"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/conn"
)

// IdleAfter is how long a segment goes unwritten before it is packed.
const IdleAfter = time.Hour

// indexesPerPipeline bounds the replies of one step of a walk over all indexes.
const indexesPerPipeline = 100

// Listing is a whole index: the entries of one name in one segment.
type Listing struct {
	Record  *Record
	Segment Segment
	Entries map[Part]Entry

	lostAt string
}

// mayHold reports whether a set may have members: it has an entry, or may have lost one with the index.
func (l Listing) mayHold(set Set) bool {
	_, listed := l.Entries[set.Part]
	return listed || lostWithIndex(l.lostAt, set.Term)
}

// expiredEarly reports whether an entry expired before its term. It must stay, so that its set reads as lost and not as
// empty.
func (l Listing) expiredEarly(part Part, now int64) bool {
	term := l.Record.termOf(part)
	return l.Entries[part].early(term) && !term.Expired(now)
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
			listings[i].lostAt = read.Val()[fieldIndexLost]
			listings[i].Entries = make(map[Part]Entry, len(read.Val()))
			for field, text := range read.Val() {
				if isPart(field) {
					listings[i].Entries[Part(field)] = parseEntry(text)
				}
			}
		}
		if err := visit(listings); err != nil {
			return err
		}
	}
	return nil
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

// Pack gives idle segments their smallest encoding. One that is written
// meanwhile is not idle, and is left.
func (s *Store) Pack(ctx context.Context) error {
	records, err := s.Catalog(ctx)
	if err != nil {
		return err
	}
	return s.EachIndex(ctx, records, func(listings []Listing) error {
		now := s.now()
		idle := func(e Entry) bool {
			return e.written != 0 && e.written <= now-int64(IdleAfter/time.Second) && !e.Expired(now)
		}
		var jobs []job
		for _, l := range listings {
			for part, entry := range l.Entries {
				if !idle(entry) {
					continue
				}
				set := l.Record.set(part, Term{Deadline: entry.deadline})
				jobs = append(jobs, job{segment: l.Segment, sets: []Set{set}, change: func(pieces []*piece, _ erasures) {
					// A lost segment stays as it is: packing it would turn missing into partial.
					p := pieces[0]
					p.live, p.dirty = false, p.entry == entry && !p.altered
				}})
			}
		}
		_, err := s.rewrite(ctx, jobs)
		return err
	})
}

// trimScript drops entries that are still as they were read, with their data. If
// our clock has run ahead of Redis's, data left without its entry would be taken
// up again by the next write.
//
// KEYS: the index, then the data keys. ARGV: the part and entry of each. Reply: nothing.
var trimScript = conn.NewScript(`
for i = 2, #KEYS do
	local part, entry = ARGV[2*i - 3], ARGV[2*i - 2]
	if redis.call('HGET', KEYS[1], part) == entry then
		redis.call('DEL', KEYS[i])
		redis.call('HDEL', KEYS[1], part)
	end
end
return {}
`)

// Trim drops the index entries of what has expired. The catalog goes on listing
// the days, so that they read as missing and not as zero. It also gives early
// entries their term's deadline, so it must not run during a Retime, and finishes
// deletions of days that were stopped.
func (s *Store) Trim(ctx context.Context) error {
	ctx = conn.OnMaster(ctx)
	records, err := s.Catalog(ctx)
	if err != nil {
		return err
	}
	now, stopped := s.now(), map[string]bool{}
	for _, record := range records {
		if err := s.keepLastCounts(ctx, record, now); err != nil {
			return err
		}
	}
	err = s.EachIndex(ctx, records, func(listings []Listing) error {
		calls := s.retimeCalls(listings, Entry.early)
		for _, l := range listings {
			if l.hasDeletedDays() {
				stopped[l.Record.Name] = true
			}
			call := &conn.Call{Script: trimScript, Keys: []string{s.indexKey(l.Segment, l.Record.Name)}}
			for part, entry := range l.Entries {
				if entry.Expired(now) && !l.expiredEarly(part, now) {
					call.Keys = append(call.Keys, s.dataKey(l.Segment, l.Record.Name, part))
					call.Args = append(call.Args, string(part), entry.String())
				}
			}
			if len(call.Args) > 0 {
				calls = append(calls, call)
			}
		}
		return s.redis.Run(ctx, calls...)
	})
	for name := range stopped {
		if err == nil {
			err = s.finishDeleteDays(ctx, name)
		}
	}
	return err
}
