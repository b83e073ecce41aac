package store

import (
	"context"
	"slices"

	"rollcall/service/internal/conn"
	"rollcall/service/message"
)

// sweepRemnants takes a user out of what some indexes hold or have left that no question reads.
func (s *Store) sweepRemnants(ctx context.Context, listings []Listing, position uint32) error {
	if err := s.dropUnlistedUnions(ctx, listings); err != nil {
		return err
	}
	if err := s.mergeShadowed(ctx, listings); err != nil {
		return err
	}
	for range 20 {
		calls := s.emptyExpired(listings, position)
		if err := s.redis.Run(ctx, calls...); err != nil || !slices.ContainsFunc(calls, func(c *conn.Call) bool { return c.Reply[0] != "done" }) {
			return err
		}
		var again []Listing
		if err := s.readListings(ctx, listings, func(some []Listing) error { again = append(again, some...); return nil }); err != nil {
			return err
		}
		listings = again
	}
	return errContended(message.New("a segment"))
}

// emptyExpired returns the scripts that empty the tiny sets with a user that have expired and are not trimmed yet. No TTL
// takes those away.
func (s *Store) emptyExpired(listings []Listing, position uint32) (calls []*conn.Call) {
	now := s.now()
	for _, l := range listings {
		for part, entry := range l.Entries {
			if members, _ := entry.Tiny(); members.Contains(position) && (entry.Expired(now) || l.Record.termOf(part).Expired(now)) {
				set := l.Record.set(part, Term{})
				set.life = l.life
				calls = append(calls, s.swapOne(l.Segment, set, anyLine, entry.String(), entry.withoutMembers(), nil))
			}
		}
	}
	return calls
}
