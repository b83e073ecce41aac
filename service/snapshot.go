package service

import (
	"context"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/store"
	"rollcall/service/query"
)

// TagMembers makes a new tag of the users who match a query now, and returns how
// many they are. keep is its lifetime, or empty for none.
func (s *Service) TagMembers(ctx context.Context, tag, keep string, members MembersRequest) (int64, error) {
	batch, err := s.NewBatch(ctx)
	if err != nil {
		return 0, err
	}
	tag = strings.TrimSpace(tag)
	if taken := batch.stored[tag]; taken != nil {
		return 0, fault.InField("tag", fault.New(fault.Conflict, "%s is already %s; choose another name, or delete it first",
			query.Quote(tag), taken.Kind.WithArticle()))
	}
	g, err := batch.name(tag, store.Tag)
	if err != nil {
		return 0, fault.InField("tag", err)
	}
	if strings.TrimSpace(keep) != "" {
		if g.intent.Lifetime, err = parseLifetime(keep); err != nil {
			return 0, err
		}
	}
	r, err := s.roster(ctx, members)
	if err != nil {
		return 0, err
	}
	var count int64
	err = r.each(ctx, 0, func(segment store.Segment, members bitmap.Set) error {
		g.tag.segment(segment).AddSet(members)
		batch.all.segment(segment).AddSet(members)
		count += int64(members.Len())
		return nil
	})
	if err != nil {
		return 0, err
	}
	return count, batch.Commit(ctx, nil)
}
