package store

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/keyspace"
)

// A question must see all its sets of one segment as they were at one instant: slices of two
// instants give a user a value that they never had, and two days a history that they never had.
// Survey fixes that instant, and a set that keeps its stamp may be read or taken from a cache
// at leisure. Those that do not are held: read in one MGET, which becomes the new instant.

const (
	// carefulHolds is how many times only the sets that were seen to change are held. After that all the sets are.
	carefulHolds = 2
	// mostHeldSets and maxInFlight limit holding all the sets. Past either, only the slices of each dimension are sure to be
	// of one instant.
	mostHeldSets = 2000
)

// snapshot is the reads of one segment.
type snapshot []*Read

// snapshots cuts reads into runs of the same segment.
func snapshots(reads []*Read) []snapshot {
	var all []snapshot
	for from, to := 0, 0; from < len(reads); from = to {
		for to = from + 1; to < len(reads) && reads[to].Segment == reads[from].Segment; {
			to++
		}
		all = append(all, reads[from:to])
	}
	return all
}

func (sn snapshot) size() (sets, bytes int) {
	for _, read := range sn {
		sets += len(read.Sets)
		for _, entry := range read.Entries {
			bytes += entry.Bytes
		}
	}
	return sets, bytes
}

func (r *Read) sliced() bool { return keyspace.SliceSet.HasPart(string(r.Sets[0].Part)) }

// Moved notes that a set has changed since the survey, and reports whether Hold must now be called.
func (r *Read) Moved(set int) bool {
	if r.holds > carefulHolds && !r.sliced() {
		return false
	}
	if r.sliced() {
		r.holdAll()
	}
	r.hold(set)
	return true
}

func (r *Read) hold(set int) {
	if r.Held == nil {
		r.Held = map[int]bitmap.Set{}
	}
	r.Held[set] = bitmap.Set{}
}

func (r *Read) holdAll() {
	for set := range r.Sets {
		r.hold(set)
	}
}

// Hold brings the surveyed reads of one segment to a new instant, with the members of those that have Moved.
func (s *Store) Hold(ctx context.Context, reads []*Read) error {
	defer seenIn(ctx).noteRead()
	for sn, settled := snapshot(reads), false; !settled; {
		sets, bytes := sn.size()
		for _, read := range sn {
			if read.holds++; read.holds > carefulHolds && sets <= mostHeldSets && bytes <= maxInFlight {
				read.holdAll()
			}
		}
		var err error
		if settled, err = s.hold(ctx, sn); err != nil {
			return err
		}
	}
	if err := s.recount(ctx, reads); err != nil {
		return err
	}
	versions := versions{}
	err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for _, read := range reads {
			s.readVersion(ctx, p, versions, read.Sets[0].Name)
		}
	})
	if err != nil {
		return err
	}
	return s.markOvertaken(ctx, versions, reads)
}

// hold reads the held sets, and reports whether the others were still as surveyed then.
func (s *Store) hold(ctx context.Context, sn snapshot) (settled bool, err error) {
	var (
		segment, held, bytes = sn[0].Segment, make([][]int, len(sn)), 0
		sets                 []Set
	)
	for i, read := range sn {
		held[i] = slices.Sorted(maps.Keys(read.Held))
		for _, set := range held[i] {
			sets, bytes = append(sets, read.Sets[set]), bytes+read.Entries[set].Bytes
		}
	}
	var (
		before, after = make([]indexRead, len(sn)), make([]indexRead, len(sn))
		first, last   *redis.StringCmd
		data          contents
	)
	err = s.pipeBytes(ctx, bytes, func(p redis.Pipeliner) {
		first = s.readLastErasure(ctx, p, segment)
		for i, read := range sn {
			if held[i] != nil {
				before[i] = s.readIndex(ctx, p, segment, read.Sets)
			}
		}
		if sets != nil {
			data = s.readContents(ctx, p, segment, sets)
		}
		for i, read := range sn {
			after[i] = s.readIndex(ctx, p, segment, read.Sets)
		}
		last = s.readLastErasure(ctx, p, segment)
	})
	if err != nil {
		return false, err
	}
	erasing := erasureLine(last.Val()).pending()
	if first.Val() != last.Val() {
		if erasing, err = s.erasedSince(ctx, Watch{segment: erasureLine(first.Val())}, segment); err != nil {
			return false, err
		}
	}
	now, encoded, settled := s.now(), data.each(), true
	for i, read := range sn {
		read.Erasing = erasing
		for _, set := range held[i] {
			earlier, later := before[i].entry(set, now), after[i].entry(set, now)
			c := encoded[0]
			if encoded = encoded[1:]; read.Sets[set].Part.IsTotals() {
				entry := read.reconcileTotals(set, earlier, later, c)
				read.Entries[set] = Entry{Count: entry.Count, Bytes: entry.Bytes, Harm: entry.Harm}
				continue
			}
			// A tiny set is not in the MGET, so it is of that instant only if its entry stayed the same around it.
			if c.encoded == "" && earlier.Stamp != later.Stamp && read.Sets[set].Part.isDay() {
				settled = false
			}
			entry, members := reconcile(earlier, later, cmp.Or(c.encoded, later.list()))
			members = members.Without(erasing)
			read.Held[set], read.Entries[set] = members, Entry{Count: members.Len(), Bytes: entry.Bytes, Harm: entry.Harm}
		}
		for set, entry := range read.Entries {
			// What the index and a cache have of a set includes those who are being erased.
			_, isHeld := slices.BinarySearch(held[i], set)
			if isHeld || entry.Harm == Lost || erasing.Len() == 0 && entry.Stamp == after[i].entry(set, now).Stamp {
				continue
			}
			if read.Moved(set) {
				settled = false
			} else if erasing.Len() > 0 {
				read.Entries[set].unstamp()
			}
		}
		if erasing.Len() > 0 && read.holds <= carefulHolds {
			read.Held, read.holds, settled = nil, carefulHolds, false // all of them may be too many
		}
	}
	return settled, nil
}

// recount corrects the counts that are wanted of sets which were too many to hold during an erasure.
func (s *Store) recount(ctx context.Context, reads []*Read) error {
	for _, read := range reads {
		for set, wanted := range read.Tally {
			if _, held := read.Held[set]; held || !wanted || read.Erasing.Len() == 0 || read.Entries[set].Count == 0 {
				continue
			}
			one := &Read{Segment: read.Segment, Sets: read.Sets[set : set+1], Entries: read.Entries[set : set+1], Erasing: read.Erasing}
			if err := s.Fetch(ctx, []*Read{one}); err != nil {
				return err
			}
		}
	}
	return nil
}
