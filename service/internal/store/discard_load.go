package store

import (
	"context"
	"slices"

	"rollcall/service/internal/bitmap"
)

// KeepInAll puts the users of a bulk write back into the set of all users, if an archive may have been discarded since
// the write read its settings. Such a write adds to that set first, so Discard may have found them in no other set yet,
// and taken them out.
func (s *Store) KeepInAll(ctx context.Context, before Settings, written map[string]*Record) error {
	now, err := s.Settings(ctx)
	discarding := slices.ContainsFunc(now.Attached, func(a Attachment) bool { return a.Rebuild.Discarding() })
	if err != nil || written[All] == nil || !discarding && slices.Equal(before.Attached, now.Attached) {
		return err
	}
	for _, segment := range written[All].Segments {
		var users bitmap.Builder
		for _, r := range written {
			if r.Name == All {
				continue
			}
			if err := s.eachSet(ctx, segment, s.heldSets(r, segment, func(Day) bool { return true }), users.AddSet); err != nil {
				return err
			}
		}
		known, err := s.Members(ctx, segment, written[All].Tag())
		if err != nil {
			return err
		}
		if err := s.correctAll(ctx, segment, users.Take().Without(known), func(*Record, Day) bool { return false }); err != nil {
			return err
		}
	}
	return nil
}
