package store

import (
	"context"
	"maps"
	"slices"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/keyspace"
	"rollcall/service/period"
)

// Erase takes a user out of every set and of the dictionary, and reports whether a set had them.
// From its first step questions leave the user out, and no write can add them. Any process may
// finish it. id may be empty, and is then looked up.
func (s *Store) Erase(ctx context.Context, id string, user Offset) (found bool, err error) {
	ctx = conn.OnMaster(ctx)
	_, position := user.Split()
	// No line is added if the erasure is under way already, or if another process logs it first.
	var first *erasureLine
	log, err := s.logErasure(ctx, user, true, func(log erasures) bool {
		if first == nil {
			first = new(log.last())
		}
		return !first.pending().Contains(position) && !log.after(*first).Contains(position)
	})
	if err != nil {
		return false, err
	}
	return s.finishErasure(ctx, id, user, log)
}

// finishErasure does what is left of a user's erasure, as a log shows it.
func (s *Store) finishErasure(ctx context.Context, id string, user Offset, log erasures) (found bool, err error) {
	segment, position := user.Split()
	pending := log.last().pending().Contains(position)
	if id == "" && (pending || log.retired.Contains(position)) {
		ids, err := s.IDs(ctx, []Offset{user})
		if err != nil {
			return false, err
		}
		id = ids[0]
	}
	if pending {
		// The anonymous ids go first, or a merge could bring their data back.
		aliased, err := s.EraseAliases(ctx, id)
		if err == nil {
			found, err = s.sweep(ctx, user, Watch{segment: log.last()})
		}
		if err == nil && IsAnonymous(id) {
			err = s.unlink(ctx, user)
		}
		if found = found || aliased; err != nil {
			return false, err
		}
	}
	if log.retired.Contains(position) && id != "" {
		if err := s.forget(ctx, id, user); err != nil {
			return false, err
		}
	}
	if pending {
		_, err = s.logErasure(ctx, user, false, func(later erasures) bool {
			return later.last().pending().Contains(position) && !later.after(log.last()).Contains(position)
		})
	}
	return found, err
}

// namesPerSweep bounds the records that an erasure has in memory.
const namesPerSweep = 100

// sweep takes a user out of every set. The set of all users comes last, so that it never lacks a user whom another set
// has.
func (s *Store) sweep(ctx context.Context, user Offset, watch Watch) (found bool, err error) {
	kinds, err := s.Names(ctx)
	if err != nil {
		return false, err
	}
	delete(kinds, All)
	segment, position := user.Split()
	for _, names := range append(slices.Collect(slices.Chunk(slices.Sorted(maps.Keys(kinds)), namesPerSweep)), []string{All}) {
		records, err := s.Lookup(ctx, names...)
		if err != nil {
			return false, err
		}
		some, err := s.remove(ctx, Edit{Segment: segment, Watch: watch, sweeps: true}, position, records, period.Calendar())
		if found = found || some; err != nil {
			return false, err
		}
	}
	return found, nil
}

// Remove takes a user out of some days of an event.
func (s *Store) Remove(ctx context.Context, user Offset, event *Record, days period.Range) error {
	segment, position := user.Split()
	_, err := s.remove(ctx, Edit{Segment: segment}, position, []*Record{event}, days)
	return err
}

// remove takes a user out of the undated sets of some names, and out of their sets of some days. Each of its
// edits is a copy of template. Only the sets that had the user are written, and it reports whether there were any.
func (s *Store) remove(ctx context.Context, template Edit, position uint32, records []*Record, days period.Range) (found bool, err error) {
	var edits []Edit
	flush := func() error {
		err := s.WriteBulk(ctx, edits)
		for _, edit := range edits {
			found = found || slices.ContainsFunc(edit.Changes, func(c *Change) bool { return c.Changed.Len() > 0 })
		}
		edits = nil
		return err
	}
	var indexes []Listing
	for _, record := range records {
		if record != nil && record.HasSegment(template.Segment) {
			indexes = append(indexes, Listing{Record: record, Segment: template.Segment})
		}
	}
	err = s.readListings(ctx, indexes, func(listings []Listing) error {
		if template.sweeps {
			if err := s.sweepRemnants(ctx, listings, position); err != nil {
				return err
			}
		}
		for _, l := range listings {
			if edits = append(edits, s.removals(template, position, l, days)...); len(edits) >= editsPerRewrite {
				if err := flush(); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return false, err
	}
	err = flush()
	return found, err
}

// removals returns the edits that take a user out of the sets of one index: one for each group of sets that change together.
func (s *Store) removals(template Edit, position uint32, index Listing, days period.Range) (edits []Edit) {
	member := bitmap.FromList([]uint32{position})
	groups := slices.DeleteFunc(index.Record.Sets(days), func(sets []Set) bool {
		return sets[0].Term.Expired(s.now()) || !slices.ContainsFunc(sets, func(set Set) bool { return index.mayHoldAny(set, member) })
	})
	for part, entry := range index.Unions {
		if template.sweeps && !entry.Expired(s.now()) { // its new stamp makes it stale
			groups = append(groups, []Set{index.Record.set(part, Term{Deadline: entry.deadline})})
		}
	}
	for _, sets := range groups {
		edit := template
		for _, set := range sets {
			if keyspace.OfPart(string(set.Part)).Erasure == keyspace.Swept {
				edit.Changes = append(edit.Changes, &Change{Set: set, Remove: member, Mode: Reported})
			}
		}
		edits = append(edits, edit)
	}
	return edits
}

// forgetScript drops an id from the dictionary, unless it has been given a new offset.
//
// KEYS: its hash. ARGV: the id, the offset. Reply: nothing.
var forgetScript = conn.NewScript(`
if redis.call('HGET', KEYS[1], ARGV[1]) == ARGV[2] then redis.call('HDEL', KEYS[1], ARGV[1]) end
return {}
`)

// forget drops a text id from the dictionary. Its offset is not given out again. The
// way from offset to id goes last, so that whoever finishes the erasure can still find the id.
func (s *Store) forget(ctx context.Context, id string, user Offset) error {
	if err := s.redis.Run(ctx, &conn.Call{Script: forgetScript, Keys: []string{s.idKey(id)}, Args: []any{id, uint64(user)}}); err != nil {
		return err
	}
	key, field := s.offsetField(user)
	return s.redis.Pipe(ctx, func(p redis.Pipeliner) { p.HDel(ctx, key, field) })
}

// Retired returns the text users of a segment who have been erased lately, and whose offsets therefore lead to no id.
func (s *Store) Retired(ctx context.Context, segment Segment) (bitmap.Set, error) {
	log, err := s.readErasures(ctx, segment)
	return log.retired, err
}

// Readmit is for a write that had to leave a user out. It finishes their erasure, after which the id is free to be written anew.
func (s *Store) Readmit(ctx context.Context, id string, user Offset) error {
	ctx = conn.OnMaster(ctx)
	segment, _ := user.Split()
	log, err := s.readErasures(ctx, segment)
	if err == nil {
		_, err = s.finishErasure(ctx, id, user, log)
	}
	return err
}

// FinishErasures finishes the erasures that were stopped. It also joins those that are running, which does them no harm.
// It returns a watch on every segment, for a job that comes after them.
func (s *Store) FinishErasures(ctx context.Context) (Watch, error) {
	segments, err := s.userSegments(conn.OnMaster(ctx))
	if err != nil {
		return nil, err
	}
	watch := Watch{}
	return watch, s.WatchAfresh(ctx, watch, segments)
}

// WatchAfresh is Watch for a job that writes. It first finishes the erasures that are under way, so
// that the job comes after them, and does not leave out a user whose erasure was stopped long ago.
func (s *Store) WatchAfresh(ctx context.Context, watch Watch, segments []Segment) error {
	ctx = conn.OnMaster(ctx)
	segments = slices.DeleteFunc(slices.Clone(segments), func(segment Segment) bool { _, watched := watch[segment]; return watched })
	before := Watch{}
	if err := s.Watch(ctx, before, segments); err != nil {
		return err
	}
	for segment, line := range before {
		for _, position := range line.pending().Members() {
			if err := s.Readmit(ctx, "", segment.Offset(position)); err != nil {
				return err
			}
			delete(before, segment)
		}
	}
	maps.Copy(watch, before)
	return s.Watch(ctx, watch, segments)
}

// EnrolForLoad is Enrol for a bulk write, whose watch it extends to the segments of the ids.
// None of the offsets that it gives was retired before the watch began.
func (s *Store) EnrolForLoad(ctx context.Context, watch Watch, kind IDKind, ids []string) ([]Offset, error) {
	offsets, err := s.Enrol(ctx, kind, ids)
	if err != nil {
		return nil, err
	}
	places := map[Segment][]int{}
	for i, offset := range offsets {
		segment, _ := offset.Split()
		places[segment] = append(places[segment], i)
	}
	if err := s.WatchAfresh(ctx, watch, slices.Collect(maps.Keys(places))); err != nil {
		return nil, err
	}
	ctx = conn.OnMaster(ctx)
	for segment, places := range places {
		log, err := s.erasuresAt(ctx, segment, watch[segment])
		if err != nil {
			return nil, err
		}
		for _, i := range places {
			if _, position := offsets[i].Split(); log.retired.Contains(position) {
				if err := s.Readmit(ctx, ids[i], offsets[i]); err != nil {
					return nil, err
				}
				anew, err := s.EnrolForLoad(ctx, watch, kind, ids[i:i+1])
				if err != nil {
					return nil, err
				}
				offsets[i] = anew[0]
			}
		}
	}
	return offsets, nil
}
