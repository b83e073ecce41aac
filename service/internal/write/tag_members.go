package write

import (
	"context"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/input"
	"rollcall/service/internal/lifetime"
	"rollcall/service/internal/store"
	"rollcall/service/query"
)

// TagMembers makes a new tag of the users who match a query now, and returns how many they are.
func (s *Service) TagMembers(ctx context.Context, tag, keep string, members analysis.MembersRequest) (count int64, err error) {
	tag = strings.TrimSpace(tag)
	if err := s.CheckNewTag(ctx, tag); err != nil {
		return 0, err
	}
	err = s.withUsersInPlace(ctx, func(ctx context.Context) (err error) {
		count, err = s.saveMembers(ctx, tag, keep, members)
		return err
	})
	return count, err
}

func (s *Service) saveMembers(ctx context.Context, tag, keep string, members analysis.MembersRequest) (int64, error) {
	batch, err := s.newSavingBatch(ctx)
	if err != nil {
		return 0, err
	}
	data, err := batch.savedTag("tag", tag, keep)
	if err != nil {
		return 0, err
	}
	if err := s.Analyses.EachMember(ctx, members, data.tag.addSet); err != nil {
		return 0, err
	}
	// The query's users may have changed since a save that was stopped, so what that save wrote is deleted.
	if unfinishedSave(batch.stored[tag]) {
		if err := s.Store.DeleteUnchanged(ctx, batch.stored[tag]); err != nil {
			return 0, err
		}
	}
	count := data.tag.count()
	return count, batch.Commit(ctx, nil)
}

// newSavingBatch begins a batch of users who will be read from the store, so that it leaves out any who are erased meanwhile.
func (s *Service) newSavingBatch(ctx context.Context) (*Batch, error) {
	batch, err := s.NewBatch(ctx)
	if err != nil {
		return nil, err
	}
	batch.watch, err = s.Store.FinishErasures(ctx)
	return batch, err
}

// savedTag adds a tag that must be new, with a lifetime unless keep is empty. field is the parameter that names it.
func (b *Batch) savedTag(field, tag, keep string) (*nameData, error) {
	data, err := b.name(tag, store.Tag)
	if err != nil {
		return nil, fault.InField(field, err)
	}
	if data.intent.New, data.intent.Checksum = true, savedChecksum; strings.TrimSpace(keep) != "" {
		data.intent.Lifetime, err = lifetime.Parse("keep", keep)
	}
	return data, err
}

// savedChecksum marks the tags that TagMembers or StartCampaign has begun, as a file's checksum does an import's.
const savedChecksum = 0

// unfinishedSave reports whether a record is that of a tag which one of those has not finished.
func unfinishedSave(record *store.Record) bool {
	return record.Kind == store.Tag && record.Undated.OnlyLoading(savedChecksum)
}

// CheckNewTag refuses a name that no tag may have, or that is taken by anything but a TagMembers that was stopped.
func (s *Service) CheckNewTag(ctx context.Context, tag string) error {
	if err := input.CheckName(store.Tag, tag); err != nil {
		return err
	}
	records, err := s.Store.Lookup(ctx, tag)
	if err != nil || records[0] == nil || unfinishedSave(records[0]) {
		return err
	}
	return fault.InField("tag", fault.New(fault.Conflict, "%s is already %s; choose another name, or delete it first",
		query.Quote(tag), records[0].Kind.WithArticle()))
}
