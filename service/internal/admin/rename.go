package admin

import (
	"context"

	"rollcall/service/fault"
	"rollcall/service/internal/document"
	"rollcall/service/internal/input"
	"rollcall/service/internal/store"
	"rollcall/service/query"
)

// Renaming gives a saved audience or formula another name.
type Renaming struct {
	Kind     store.Kind
	From, To string
	// CheckReports says why the saved reports cannot take the new name, and ChangeReports gives it to them.
	CheckReports, ChangeReports func(context.Context) error
}

// Run makes the new name first, then changes what uses the old one, and deletes that last. So wherever it is
// stopped every query has its names, and running it again finishes it.
func (r Renaming) Run(ctx context.Context, home document.Home) error {
	if err := input.CheckName(r.Kind, r.To); err != nil {
		return fault.Invalid("to", "%w", err)
	}
	return withDefinitions(ctx, home.Store, func(ctx context.Context, saved []*store.Record) error {
		old := named(saved, r.Kind, r.From)
		if old == nil {
			return errNotDefined(r.Kind, r.From)
		}
		begun, err := home.Store.RenameBegun(ctx, old, r.To)
		if err == nil && !begun {
			err = r.checkNames(ctx, home.Store, old)
		}
		if err != nil {
			return err
		}
		changes, err := r.changesTo(saved)
		if err != nil {
			return err
		}
		if err := r.CheckReports(ctx); err != nil {
			return err
		}
		if !begun {
			if err := home.Store.BeginRename(ctx, old, r.To); err != nil {
				return fault.InField("to", err)
			}
		}
		if err := r.finish(ctx, home.Store, changes); err != nil {
			return fault.New(fault.From(err).Code, "%w; until you rename it again, the %s answers to both %s and %s", err, r.Kind, query.Quote(r.From), query.Quote(r.To))
		}
		// This is for a report that was saved with the old name meanwhile. The renaming is done even if it fails.
		_ = r.ChangeReports(ctx)
		return nil
	})
}

// checkNames does not count the new name against the limit on names, since the old one goes.
func (r Renaming) checkNames(ctx context.Context, in *store.Store, old *store.Record) error {
	settings, err := in.Settings(ctx)
	if err != nil {
		return err
	}
	records, err := in.Lookup(ctx, r.To)
	if err != nil {
		return err
	}
	a, attached := settings.Attached.Of(r.To)
	switch {
	case r.To == r.From:
		return fault.Invalid("to", "%s is its name already; give another", query.Quote(r.To))
	case old.Query == "":
		return fault.New(fault.Conflict, "the definition of the %s %s was lost from Redis; save it again", r.Kind, query.Quote(r.From))
	case old.Deleting:
		return fault.New(fault.Conflict, "%s is being deleted, so it cannot be renamed", query.Quote(r.From))
	case attached:
		return fault.InField("to", fault.New(fault.Conflict, "%s is attached to the keys %s; choose another name", query.Quote(r.To), a.Pattern))
	case records[0] != nil:
		return fault.InField("to", fault.New(fault.Conflict, "there is already %s named %s; choose another name", records[0].Kind.WithArticle(), query.Quote(r.To)))
	}
	return nil
}

// redefinition is the new text of an audience or a formula that uses the old name.
type redefinition struct {
	user *store.Record
	text string
}

func (r Renaming) changesTo(saved []*store.Record) ([]redefinition, error) {
	var changes []redefinition
	for _, user := range DependentsOf(saved)[r.From] {
		if user.Name == r.To {
			return nil, fault.InField("to", fault.New(fault.Conflict, "%s now uses %s, so it cannot take its place", query.Quote(r.To), query.Quote(r.From)))
		}
		rename := query.Rename
		if user.Kind == store.Formula {
			rename = query.RenameInMetric
		}
		text, err := rename(user.Query, r.From, r.To)
		if err != nil {
			return nil, fault.InField("to", fault.New(fault.OverLimit, "the %s %s cannot take that name: %w", user.Kind, query.Quote(user.Name), err))
		}
		changes = append(changes, redefinition{user, text})
	}
	return changes, nil
}

func (r Renaming) finish(ctx context.Context, in *store.Store, changes []redefinition) error {
	for _, c := range changes {
		next := store.Definition{Query: c.text, Description: c.user.Description}
		if err := in.SwapDefinition(ctx, c.user.Kind, c.user.Name, c.user.Definition(), next); err != nil {
			return err
		}
	}
	if err := r.ChangeReports(ctx); err != nil {
		return err
	}
	return in.EndRename(ctx, r.From, r.To)
}
