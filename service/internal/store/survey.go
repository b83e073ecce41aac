package store

import (
	"context"
	"maps"
	"slices"

	"github.com/redis/go-redis/v9"
)

// survey is Survey without the memo.
func (s *Store) survey(ctx context.Context, reads []*Read) error {
	all := snapshots(reads)
	surveys, err := s.readEntries(ctx, all)
	if err != nil {
		return err
	}
	listed := make([]int, len(reads))
	found := make([]*redis.IntCmd, len(reads))
	versions := versions{}
	err = s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for i, read := range reads {
			found[i], listed[i] = s.existsKeyed(ctx, p, read)
			s.readVersion(ctx, p, versions, read.Sets[0].Name)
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
	if err := s.findAbsent(ctx, short); err != nil {
		return err
	}
	if err := s.markOvertaken(ctx, versions, reads); err != nil {
		return err
	}
	for i, sn := range all {
		if surveys[i].erasing() || slices.ContainsFunc(sn, func(r *Read) bool { return r.Held != nil }) {
			if err := s.Hold(ctx, sn); err != nil {
				return err
			}
		}
	}
	return nil
}

// indexReads is the readings of the indexes of one segment. The largest is read once, and the others before and after it. If
// they have not changed meanwhile, all are of the same instant.
type indexReads struct {
	before, after []indexRead
	// first and last are the last line of the log of erasures, before and after the indexes were read.
	first, last *redis.StringCmd
}

func (s *Store) readSurvey(ctx context.Context, p redis.Pipeliner, sn snapshot) indexReads {
	largest := slices.MaxFunc(sn, func(a, b *Read) int { return len(a.Sets) - len(b.Sets) })
	at := slices.Index(sn, largest)
	v := indexReads{before: make([]indexRead, len(sn)), after: make([]indexRead, len(sn)), first: s.readLastErasure(ctx, p, largest.Segment)}
	others := func(into []indexRead) {
		for i, read := range sn {
			if i != at {
				into[i] = s.readIndex(ctx, p, read.Segment, read.Sets)
			}
		}
	}
	others(v.before)
	v.before[at] = s.readIndex(ctx, p, largest.Segment, largest.Sets)
	others(v.after)
	v.last = s.readLastErasure(ctx, p, largest.Segment)
	return v
}

// readEntries fills in the entries of snapshots, and notes the sets that moved meanwhile.
func (s *Store) readEntries(ctx context.Context, all []snapshot) ([]indexReads, error) {
	surveys := make([]indexReads, len(all))
	err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for i, sn := range all {
			if len(sn) <= 2*namesPerPart {
				surveys[i] = s.readSurvey(ctx, p, sn)
			} else {
				surveys[i].first = s.readLastErasure(ctx, p, sn[0].Segment)
			}
		}
	})
	for i := 0; i < len(all) && err == nil; i++ {
		if surveys[i].last == nil {
			surveys[i].last, err = s.readManyEntries(ctx, all[i])
			continue
		}
		for j, read := range all[i] {
			read.fill(surveys[i].before[j], s.now())
			read.compare(surveys[i].before[j], surveys[i].after[j])
		}
	}
	return surveys, err
}

// readManyEntries is for a segment with many names. It reads all their indexes, then all again, and returns the last line of the log of erasures.
func (s *Store) readManyEntries(ctx context.Context, sn snapshot) (last *redis.StringCmd, err error) {
	before, after := make([]indexRead, len(sn)), make([]indexRead, len(sn))
	pass := func(into []indexRead, use func(i int)) error {
		return inParts(ctx, len(sn), func(ctx context.Context, from, to int) error {
			err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
				for i := from; i < to; i++ {
					into[i] = s.readIndex(ctx, p, sn[i].Segment, sn[i].Sets)
				}
			})
			for i := from; i < to && err == nil; i++ {
				use(i)
			}
			return err
		})
	}
	if err := pass(before, func(i int) { sn[i].fill(before[i], s.now()) }); err != nil {
		return nil, err
	}
	if err := pass(after, func(i int) { sn[i].compare(before[i], after[i]) }); err != nil {
		return nil, err
	}
	err = s.redis.Pipe(ctx, func(p redis.Pipeliner) { last = s.readLastErasure(ctx, p, sn[0].Segment) })
	return last, err
}

func (r *Read) fill(index indexRead, now int64) {
	r.Entries, r.indexLost = make([]Entry, len(r.Sets)), index.lostAt() != "0"
	for i := range r.Sets {
		r.Entries[i] = index.entry(i, now)
	}
}

// compare notes the sets that have moved between two readings of the index. There may have been no second one.
func (r *Read) compare(before, after indexRead) {
	if after.sets == nil || after.whole != nil && maps.Equal(before.whole.Val(), after.whole.Val()) {
		return
	}
	for i := range r.Sets {
		if after.stored(i) != before.stored(i) {
			r.Moved(i)
		}
	}
}

func (v indexReads) erasing() bool {
	return v.first.Val() != v.last.Val() || erasureLine(v.last.Val()).pending().Len() > 0
}

// findAbsent finds out which keys are gone, for reads that have fewer keys than their entries list.
func (s *Store) findAbsent(ctx context.Context, reads []*Read) error {
	found := make([][]*redis.IntCmd, len(reads))
	after := make([]indexRead, len(reads))
	err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for i, read := range reads {
			for _, set := range read.Sets {
				found[i] = append(found[i], p.Exists(ctx, s.dataKey(read.Segment, set.Name, set.Part)))
			}
			after[i] = s.readIndex(ctx, p, read.Segment, read.Sets)
		}
	})
	if err != nil {
		return err
	}
	for i, read := range reads {
		for j, before := range read.Entries {
			if !before.keyed() || found[i][j].Val() == 1 {
				continue
			}
			// A key also goes when its last member is removed, but then the stamp changes.
			if stamp := after[i].entry(j, s.now()).Stamp; stamp == before.Stamp || stamp == "" {
				read.Entries[j] = Entry{Harm: Lost}
			} else {
				read.Moved(j)
			}
		}
	}
	return nil
}
