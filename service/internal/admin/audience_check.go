package admin

import (
	"context"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/analysis"
	"rollcall/service/internal/input"
	"rollcall/service/internal/plain"
	"rollcall/service/internal/store"
	"rollcall/service/query"
)

// CheckAudience says why SaveAudience would refuse an audience, and writes nothing.
func (s *Service) CheckAudience(ctx context.Context, audience Audience) error {
	saved, err := s.Store.Audiences(ctx)
	if err != nil {
		return err
	}
	return s.checkAudience(ctx, audience, saved)
}

func (s *Service) checkAudience(ctx context.Context, audience Audience, saved []*store.Record) error {
	name := strings.TrimSpace(audience.Name)
	if err := input.CheckName(store.Audience, name); err != nil {
		return fault.Invalid("name", "%w", err)
	}
	if err := plain.CheckDescription(strings.TrimSpace(audience.Description)); err != nil {
		return err
	}
	expr, err := query.Parse(audience.Query)
	if err != nil {
		return fault.InField("query", err)
	}
	if err := s.Store.Check(ctx, []*store.Intent{store.NewIntent(name, store.Audience)}); err != nil {
		return fault.InField("name", err)
	}
	q, err := s.Analyses.Begin(ctx, analysis.Scope{})
	if err != nil {
		return err
	}
	q.Suppose(name, expr.String())
	if _, err := q.Bind(ctx, "query", expr); err != nil {
		return err
	}
	// The query was bound first so that its mistakes have positions. Binding the name too counts
	// this audience against the limit on nesting.
	if _, err := q.Bind(ctx, "query", query.Name{Name: name}); err != nil {
		return err
	}
	if err := s.refuseDeleting(ctx, query.Names(expr)); err != nil {
		return err
	}
	for _, dependent := range DependentsOf(saved).all(name) {
		if _, err := q.Bind(ctx, "query", query.Name{Name: dependent}); err != nil && fault.From(err).Code.BadInput() {
			return fault.InField("query", fault.New(fault.Conflict, "that would break %s, which uses it: %w", query.Quote(dependent), err))
		} else if err != nil {
			return err
		}
	}
	return nil
}

// refuseDeleting refuses names that are being deleted. Their deletion has already checked that no audience uses them.
func (s *Service) refuseDeleting(ctx context.Context, names []string) error {
	records, err := s.Store.Lookup(ctx, names...)
	for _, record := range records {
		if record != nil && record.Deleting {
			return fault.InField("query", fault.New(fault.Conflict, "%s is being deleted, so an audience cannot use it", query.Quote(record.Name)))
		}
	}
	return err
}
