package attach

import (
	"context"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/admin"
	"rollcall/service/internal/store"
	"rollcall/service/query"
)

// Attachments lists the attachments, sorted by name.
func (s *Service) Attachments(ctx context.Context) ([]Attachment, error) {
	settings, err := s.Store.Settings(ctx)
	list := make([]Attachment, len(settings.Attached))
	for i, a := range settings.Attached {
		list[i] = attachmentOf(a)
	}
	return list, err
}

// Refresh forgets what this process has read of attached keys, which it otherwise believes for five minutes.
func (s *Service) Refresh() { s.Source.Refresh() }

// Detach ends an attachment.
func (s *Service) Detach(ctx context.Context, name string) error {
	name = strings.TrimSpace(name)
	if _, err := s.attachment(ctx, name); err != nil {
		return err
	}
	return s.withLock(ctx, name, func(ctx context.Context) error { return s.detach(ctx, name) })
}

func (s *Service) detach(ctx context.Context, name string) error {
	a, err := s.attachment(ctx, name)
	if err != nil {
		return err
	}
	records, err := s.Store.Catalog(ctx)
	if err != nil {
		return err
	}
	dependents := admin.DependentsOf(records)
	for _, record := range records {
		if a.Claims(record.Name) {
			delete(dependents, record.Name)
		}
	}
	for used := range dependents {
		if a.Claims(used) && used != store.All {
			return dependents.CheckUnused(used)
		}
	}
	// What a stopped rebuild has left must not become an ordinary event.
	if a.Rebuild.Discarding() {
		if err := s.discard(ctx, a, a.Rebuild, a); err != nil {
			return err
		}
	}
	events, err := s.eventsOf(ctx, a)
	if err != nil {
		return err
	}
	for _, event := range events {
		if err := s.Store.MarkGaps(ctx, event); err != nil {
			return err
		}
	}
	return s.Store.Detach(ctx, name)
}

func (s *Service) attachment(ctx context.Context, name string) (store.Attachment, error) {
	settings, err := s.Store.Settings(ctx)
	a, ok := settings.Attached.Named(name)
	if err == nil && !ok {
		err = fault.New(fault.NotFound, "nothing is attached under the name %.200s", query.Quote(name))
	}
	return a, err
}
