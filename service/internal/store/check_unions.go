package store

import (
	"context"
	"slices"

	"rollcall/service/message"
	"rollcall/service/period"
)

// checkUnions compares with their days the unions that a question would use, and builds again those that are wrong or lost.
// A stale one is no flaw.
func (c *checker) checkUnions(ctx context.Context, records []*Record) error {
	settings, err := c.Settings(ctx)
	if err != nil || settings.Format < 2 {
		return err
	}
	events := slices.DeleteFunc(slices.Clone(records), func(r *Record) bool { return len(r.Days) < MinUnion })
	return c.EachIndex(ctx, events, func(listings []Listing) error {
		for _, l := range listings {
			for part, entry := range l.Unions {
				if err := c.checkUnion(ctx, l, part, entry); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// listedUnion finds the days that a union in an index is the union of. There are none if it is stale.
func (l Listing) listedUnion(part Part, now int64) plannedUnion {
	u, digest := plannedUnion{set: l.Record.set(part, Term{})}, unionDigest(0)
	for _, day := range l.Record.Within(period.Calendar()) {
		if set := l.Record.SetOf(day); !day.Expired(now) && (part == historyPart || part == monthPart(day.Day)) {
			if u.days, digest = append(u.days, set), digest.plus(set.Part, l.Entries[set.Part]); digest.String() == l.Unions[part].Stamp {
				return u
			}
		}
	}
	return plannedUnion{}
}

func (c *checker) checkUnion(ctx context.Context, l Listing, part Part, listed Entry) error {
	u := l.listedUnion(part, c.now())
	if u.days == nil || listed.Count == 0 || listed.Expired(c.now()) {
		return nil
	}
	r, err := c.surveyUnion(ctx, l.Segment, u)
	if err != nil || r.digest.String() != listed.Stamp {
		return err
	}
	want, steady, err := c.unionMembers(ctx, r)
	if err != nil || !steady {
		return err
	}
	stored := &Read{Segment: l.Segment, Sets: []Set{u.set}, Entries: []Entry{r.stored()}}
	if err := c.Fetch(ctx, []*Read{stored}); err != nil {
		return err
	}
	if got := stored.Members[0]; got.Len() == want.Len() && got.Without(want).Len() == 0 {
		return nil
	}
	// Upkeep or an erasure may just have replaced it.
	index, err := c.readHash(ctx, c.indexKey(l.Segment, l.Record.Name))
	if err != nil || index.entryOf(part) != listed.String() {
		return err
	}
	if c.found(l.Record.Name, message.New("stored unions are lost or differ from their days; upkeep builds them again once they are dropped"), true, 1); !c.mend {
		return nil
	}
	return c.redis.Run(ctx, c.appendDrop(nil, l, l.Unions, func(other Part, _ Entry) bool { return other == part })...)
}
