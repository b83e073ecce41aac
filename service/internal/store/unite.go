package store

import (
	"context"
	"slices"

	"github.com/redis/go-redis/v9"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/conn"
	"rollcall/service/period"
)

// plannedUnion is a union that an event should have, with its days.
type plannedUnion struct {
	set  Set
	days []Set
	// months has the unions that its days begin, by their places in days. They spare the reading of those days.
	months map[int]Set
}

// plannedUnions lists the unions of an event, each after those that it builds on.
func (r *Record) plannedUnions(today period.Day, now int64) []plannedUnion {
	last := LastUnited(today)
	history := plannedUnion{set: r.set(historyPart, Term{}), months: map[int]Set{}}
	var planned []plannedUnion
	for month, i := (period.Range{From: 1}), 0; i < len(r.Days) && r.Days[i].Day <= last; i++ {
		day := r.Days[i]
		if !day.Has(Written) || day.Expired(now) {
			continue
		}
		if !month.Contains(day.Day) {
			month = period.Monthly.Of(day.Day)
			if planned = append(planned, plannedUnion{set: r.set(monthPart(day.Day), Term{})}); !month.Contains(last) {
				history.months[len(history.days)] = planned[len(planned)-1].set
			}
		}
		current := &planned[len(planned)-1]
		if current.days = append(current.days, r.SetOf(day)); !month.Contains(last) {
			history.days = append(history.days, r.SetOf(day))
		}
	}
	if len(history.months) > 1 {
		planned = append(planned, history)
	}
	return planned
}

// summary is what a union of days with some entries is stored under.
type summary struct {
	digest unionDigest
	// deadline is the first of the days' own, so that no user outlives their day in a union.
	deadline int64
	// keys counts the days that have one, and bytes is theirs.
	keys, bytes int
}

func (u plannedUnion) summarize(entryOf func(day int) Entry) (sum summary) {
	for i, day := range u.days {
		entry := entryOf(i)
		if sum.digest = sum.digest.plus(day.Part, entry); entry.keyed() {
			sum.keys, sum.bytes = sum.keys+1, sum.bytes+entry.Bytes
		}
		if entry.Count > 0 && day.Term.Deadline != 0 && (sum.deadline == 0 || day.Term.Deadline < sum.deadline) {
			sum.deadline = day.Term.Deadline
		}
	}
	return sum
}

func (sum summary) describes(union Entry) bool {
	return union.Stamp == sum.digest.String() && union.deadline == sum.deadline
}

// unite brings the unions of some indexes up to date, and drops those that are no longer called for.
func (s *Store) unite(ctx context.Context, listings []Listing, today period.Day) error {
	absent, err := s.absentUnions(ctx, listings)
	if err != nil {
		return err
	}
	var (
		record  *Record
		planned []plannedUnion
		drops   []*conn.Call
	)
	for i, l := range listings {
		if l.Record != record {
			record, planned = l.Record, l.Record.plannedUnions(today, s.now())
		}
		if record.Deleting {
			continue
		}
		wanted := map[Part]bool{}
		for _, u := range planned {
			sum := u.summarize(func(day int) Entry { return l.Entries[u.days[day].Part] })
			wanted[u.set.Part] = sum.keys >= MinUnion
			if wanted[u.set.Part] && (absent[i] || !sum.describes(l.Unions[u.set.Part])) && !loading(u.days) {
				if err := s.buildUnion(ctx, l, u); err != nil {
					return err
				}
			}
		}
		drops = s.appendDrop(drops, l, l.Unions, func(part Part, _ Entry) bool { return !wanted[part] })
	}
	return s.redis.Run(ctx, drops...)
}

func loading(sets []Set) bool {
	return slices.ContainsFunc(sets, func(set Set) bool { return set.Term.Loads != "" })
}

// absentUnions reports, for each index, whether it lists a union that has no key.
func (s *Store) absentUnions(ctx context.Context, listings []Listing) ([]bool, error) {
	listed, found := make([]int, len(listings)), make([]*redis.IntCmd, len(listings))
	err := s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for i, l := range listings {
			var keys []string
			for part, entry := range l.Unions {
				if entry.keyed() {
					keys = append(keys, s.dataKey(l.Segment, l.Record.Name, part))
				}
			}
			if listed[i] = len(keys); len(keys) > 0 {
				found[i] = p.Exists(ctx, keys...)
			}
		}
	})
	absent := make([]bool, len(listings))
	for i := range absent {
		absent[i] = err == nil && listed[i] > 0 && int(found[i].Val()) < listed[i]
	}
	return absent, err
}

// unionRead is the survey of a planned union: its days, then the union itself, then the months that it builds on.
type unionRead struct {
	Read
	plannedUnion
	summary
	// monthAt has the place in the read of each of the months.
	monthAt map[int]int32
}

func (s *Store) surveyUnion(ctx context.Context, segment Segment, u plannedUnion) (*unionRead, error) {
	r := &unionRead{Read: Read{Segment: segment, Sets: append(slices.Clone(u.days), u.set)}, plannedUnion: u, monthAt: map[int]int32{}}
	for day, month := range u.months {
		r.monthAt[day], r.Sets = int32(len(r.Sets)), append(r.Sets, month)
	}
	if err := s.Survey(ctx, []*Read{&r.Read}); err != nil {
		return nil, err
	}
	r.summary = u.summarize(func(day int) Entry { return r.Entries[day] })
	return r, nil
}

func (r *unionRead) stored() Entry { return r.Entries[len(r.days)] }

// unionMembers works the union out, and reports whether all that it read was as surveyed.
func (s *Store) unionMembers(ctx context.Context, r *unionRead) (members bitmap.Set, steady bool, err error) {
	places := make([]int32, len(r.days))
	for i := range places {
		places[i] = int32(i)
	}
	var needed []int32
	for rest := places; len(rest) > 0; {
		taken, n := rest[0], 1
		if month, begins := r.monthAt[int(rest[0])]; begins {
			if covered := r.StandsFor(month, rest); covered > 0 {
				taken, n = month, covered
			}
		}
		if rest = rest[n:]; r.Entries[taken].Count > 0 {
			needed = append(needed, taken)
		}
	}
	var all bitmap.Builder
	const setsPerFetch = 8 // 1 MB, so that Redis's other clients do not wait
	for batch := range slices.Chunk(needed, setsPerFetch) {
		some := &Read{Segment: r.Segment}
		for _, at := range batch {
			some.Sets, some.Entries = append(some.Sets, r.Sets[at]), append(some.Entries, r.Entries[at])
		}
		if err := s.Fetch(ctx, []*Read{some}); err != nil {
			return bitmap.Set{}, false, err
		}
		for i, at := range batch {
			if some.Entries[i].Stamp == "" || some.Entries[i].Stamp != r.Entries[at].Stamp {
				return bitmap.Set{}, false, nil
			}
			all.AddSet(some.Members[i])
		}
	}
	return all.Take(), true, nil
}

// buildUnion stores a union, unless a user of the segment is being erased or its days change meanwhile: the next round
// then does. One that would not halve the reading, as of an event that users seldom repeat, gets an entry and no members.
func (s *Store) buildUnion(ctx context.Context, l Listing, u plannedUnion) error {
	watch := Watch{}
	if err := s.Watch(ctx, watch, []Segment{l.Segment}); err != nil || watch[l.Segment].pending().Len() > 0 {
		return err
	}
	r, err := s.surveyUnion(ctx, l.Segment, u)
	if err != nil || r.describes(r.stored()) {
		return err
	}
	members, steady, err := s.unionMembers(ctx, r)
	if err != nil || !steady {
		return err
	}
	encoded := members.Packed()
	entry := Entry{Count: members.Len(), Bytes: len(encoded), Stamp: r.digest.String(), deadline: r.deadline}
	if 2*len(encoded) > r.bytes {
		entry.Count, entry.Bytes, encoded = 0, 0, nil
	}
	var listed string
	if before, ok := l.Unions[u.set.Part]; ok {
		listed = before.String()
	}
	return s.redis.Run(ctx, s.swapOne(l.Segment, u.set, watch[l.Segment], listed, entry, encoded))
}

// dropUnions removes the unions of an event.
func (s *Store) dropUnions(ctx context.Context, record *Record) error {
	return s.EachIndex(ctx, []*Record{record}, func(listings []Listing) error {
		var drops []*conn.Call
		for _, l := range listings {
			drops = s.appendDrop(drops, l, l.Unions, func(Part, Entry) bool { return true })
		}
		if err := s.dropUnlistedUnions(ctx, listings); err != nil {
			return err
		}
		return s.redis.Run(ctx, drops...)
	})
}

// dropUnlistedUnions removes the keys of unions that may have outlived their index.
func (s *Store) dropUnlistedUnions(ctx context.Context, listings []Listing) error {
	return s.redis.Pipe(ctx, func(p redis.Pipeliner) {
		for _, l := range listings {
			if l.lostAt == "0" {
				continue
			}
			for _, union := range l.Record.unions(func(Day) bool { return true }) {
				if _, listed := l.Unions[union.Part]; !listed {
					p.Unlink(ctx, s.dataKey(l.Segment, union.Name, union.Part))
				}
			}
		}
	})
}
