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

// CheckDefinition says why Define would refuse an audience or a formula, and writes nothing.
func (s *Service) CheckDefinition(ctx context.Context, what Definable) error {
	saved, err := s.Store.Definitions(ctx)
	if err != nil {
		return err
	}
	return s.checkDraft(ctx, what.draft(), saved)
}

func (s *Service) checkDraft(ctx context.Context, d draft, saved []*store.Record) error {
	if err := input.CheckName(d.kind, d.name); err != nil {
		return fault.Invalid("name", "%w", err)
	}
	if err := plain.CheckDescription(strings.TrimSpace(d.description)); err != nil {
		return err
	}
	tree, err := d.parse()
	if err != nil {
		return fault.InField(d.field(), err)
	}
	if err := s.Store.Check(ctx, []*store.Intent{store.NewIntent(d.name, d.kind)}); err != nil {
		return fault.InField("name", err)
	}
	q, err := s.Analyses.Begin(ctx, analysis.Scope{})
	if err != nil {
		return err
	}
	supposed := &store.Record{Name: d.name, Kind: d.kind, Query: tree.String()}
	q.Know([]*store.Record{supposed})
	if err := bindText(ctx, q, d.field(), d.kind, d.text); err != nil {
		return err
	}
	// The text was bound first so that its mistakes have positions. Binding the name too counts
	// this definition against the limit on nesting.
	if err := bindName(ctx, q, d.field(), supposed); err != nil {
		return err
	}
	if err := s.refuseDeleting(ctx, d, namesIn(supposed)); err != nil {
		return err
	}
	for _, dependent := range DependentsOf(saved).all(d.name) {
		if err := bindName(ctx, q, d.field(), dependent); err != nil && fault.From(err).Code.BadInput() {
			return fault.InField(d.field(), fault.New(fault.Conflict, "that would break %s, which uses it: %w", query.Quote(dependent.Name), err))
		} else if err != nil {
			return err
		}
	}
	return nil
}

// bindText binds the query of an audience, or the metric of a formula.
func bindText(ctx context.Context, q *analysis.Question, field string, kind store.Kind, text string) error {
	if kind == store.Formula {
		_, err := q.BindMetric(ctx, field, text)
		return err
	}
	expr, err := query.Parse(text)
	if err == nil {
		_, err = q.Bind(ctx, field, expr)
	}
	return err
}

// bindName binds a use of an audience or a formula.
func bindName(ctx context.Context, q *analysis.Question, field string, saved *store.Record) error {
	if saved.Kind == store.Formula {
		return bindText(ctx, q, field, saved.Kind, query.Formula{Name: saved.Name}.String())
	}
	_, err := q.Bind(ctx, field, query.Name{Name: saved.Name})
	return err
}

// refuseDeleting refuses names that are being deleted. Their deletion has already checked that no definition uses them.
func (s *Service) refuseDeleting(ctx context.Context, d draft, names []string) error {
	records, err := s.Store.Lookup(ctx, names...)
	for _, record := range records {
		if record != nil && record.Deleting {
			return fault.InField(d.field(), fault.New(fault.Conflict, "%s is being deleted, so %s cannot use it", query.Quote(record.Name), d.kind.WithArticle()))
		}
	}
	return err
}
