package store

import (
	"context"
	"slices"

	"rollcall/service/internal/bitmap"
	"rollcall/service/message"
	"rollcall/service/period"
)

// Copied reports whether archiving has written the day, and the store still has it.
func (d Day) Copied(now int64) bool { return d.Has(Fragment|Sealed) && !d.Expired(now) }

// discarded reports whether Discard has emptied the day, so that archiving starts it afresh.
func (d Day) discarded() bool { return d.Has(Deleted) && d.Has(Fragment) }

// Discard empties the archived days of some events, or all their days, so that the next run of archiving starts them
// afresh. Users who were only in archived days leave the set of all users. Until Discard has ended, that set may lack a
// user who was written meanwhile. A Discard that was stopped is finished by repeating it.
func (s *Store) Discard(ctx context.Context, events []*Record, what Rebuild) error {
	toDiscard := func(d Day) bool { return what == DiscardingDays || d.Copied(s.now()) || d.discarded() }
	names, segments := map[string]bool{}, []Segment{}
	for _, event := range events {
		names[event.Name], segments = true, append(segments, event.Segments...)
	}
	slices.Sort(segments)
	copied := func(r *Record, d Day) bool { return names[r.Name] && d.Copied(s.now()) }
	for _, segment := range slices.Compact(segments) {
		var suspects bitmap.Builder
		for _, event := range events {
			sets := s.heldSets(event, segment, func(d Day) bool { return copied(event, d) })
			if err := s.eachSet(ctx, segment, sets, suspects.AddSet); err != nil {
				return err
			}
		}
		if err := s.correctAll(ctx, segment, suspects.Take(), copied); err != nil {
			return err
		}
	}
	for _, event := range events {
		if err := s.discardDays(ctx, event.Name, toDiscard); err != nil {
			return err
		}
	}
	return nil
}

// discardDays marks the days Fragment before it deletes them, since archiving leaves alone a day that is only Deleted.
func (s *Store) discardDays(ctx context.Context, name string, toDiscard func(Day) bool) error {
	record, err := s.revise(ctx, name, func(r *Record) (*Record, error) {
		next := *r
		next.Days = slices.Clone(r.Days)
		for i, day := range next.Days {
			if toDiscard(day) {
				next.Days[i].Marks = day.Marks&^Sealed | Fragment
			}
		}
		return &next, nil
	})
	if err != nil || record == nil {
		return err
	}
	for days := record.Days; len(days) > 0; {
		n := 0
		for n < len(days) && toDiscard(days[n]) {
			n++
		}
		if n > 0 {
			if err := s.DeleteDays(ctx, record, period.Range{From: days[0].Day, To: days[n-1].Day}); err != nil {
				return err
			}
		}
		days = days[max(1, n):]
	}
	return nil
}

// correctAll corrects the set of all users for some users: each is in it if, and only if, they are in another set, not
// counting the days to ignore. A write may come between the reading of the sets and the correction, so whoever was
// changed is looked at again, until nobody is.
func (s *Store) correctAll(ctx context.Context, segment Segment, users bitmap.Set, ignore func(*Record, Day) bool) error {
	for range 20 {
		if users.Len() == 0 {
			return nil
		}
		records, err := s.Catalog(ctx)
		at := slices.IndexFunc(records, func(r *Record) bool { return r.Name == All })
		if err != nil || at < 0 || !records[at].HasSegment(segment) {
			return err
		}
		all := records[at].Tag()
		known, err := s.Members(ctx, segment, all)
		if err != nil {
			return err
		}
		nowhere := users
		for _, r := range slices.Delete(records, at, at+1) {
			if nowhere.Len() == 0 {
				break
			}
			var held bitmap.Builder
			if err := s.eachSet(ctx, segment, s.heldSets(r, segment, func(d Day) bool { return !ignore(r, d) }), held.AddSet); err != nil {
				return err
			}
			nowhere = nowhere.Without(held.Take())
		}
		change := &Change{Set: all, Add: users.Without(nowhere).Without(known), Remove: nowhere.Without(nowhere.Without(known))}
		if users = bitmap.Union(change.Add, change.Remove); users.Len() > 0 {
			if err := s.WriteBulk(ctx, []Edit{{Segment: segment, Changes: []*Change{change}}}); err != nil {
				return err
			}
		}
	}
	return errContended(message.New("the set of all users"))
}

// heldSets lists the sets that hold a name's users in a segment. It leaves out hours, whose users are in their day too.
func (s *Store) heldSets(r *Record, segment Segment, wanted func(Day) bool) (sets []Set) {
	if !r.HasSegment(segment) {
		return nil
	}
	if r.Kind != Event && !r.Undated.Expired(s.now()) {
		return slices.Concat(r.Sets(period.Calendar())...)
	}
	for _, day := range r.Days {
		if !day.Expired(s.now()) && wanted(day) {
			sets = append(sets, r.Day(day.Day))
		}
	}
	return sets
}
