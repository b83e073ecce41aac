package service

import (
	"context"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/lifetime"
	"rollcall/service/internal/store"
	"rollcall/service/query"
)

// TagMembers makes a new tag of the users who match a query now, and returns how
// many they are. keep is its lifetime, or empty for none.
func (s *Service) TagMembers(ctx context.Context, tag, keep string, members MembersRequest) (int64, error) {
	tag = strings.TrimSpace(tag)
	if err := s.CheckNewTag(ctx, tag); err != nil {
		return 0, err
	}
	batch, err := s.NewBatch(ctx)
	if err != nil {
		return 0, err
	}
	g, err := batch.name(tag, store.Tag)
	if err != nil {
		return 0, fault.InField("tag", err)
	}
	if strings.TrimSpace(keep) != "" {
		if g.intent.Lifetime, err = lifetime.Parse("keep", keep); err != nil {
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
		count += int64(members.Len())
		return nil
	})
	if err != nil {
		return 0, err
	}
	return count, batch.Commit(ctx, nil)
}

// CheckNewTag refuses a name that is taken, or that no tag may have.
func (s *Service) CheckNewTag(ctx context.Context, tag string) error {
	if err := checkName(store.Tag, tag); err != nil {
		return err
	}
	records, err := s.store.Lookup(ctx, tag)
	if err != nil || records[0] == nil {
		return err
	}
	return fault.InField("tag", fault.New(fault.Conflict, "%s is already %s; choose another name, or delete it first",
		query.Quote(tag), records[0].Kind.WithArticle()))
}
