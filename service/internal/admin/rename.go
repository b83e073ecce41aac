package admin

import (
	"context"

	"rollcall/service/fault"
	"rollcall/service/internal/document"
	"rollcall/service/internal/input"
	"rollcall/service/internal/store"
	"rollcall/service/query"
)

// Renaming gives a saved audience another name.
type Renaming struct {
	From, To string
	// CheckReports says why the saved reports cannot take the new name, and ChangeReports gives it to them.
	CheckReports, ChangeReports func(context.Context) error
}

// Run makes the new name first, then changes what uses the old one, and deletes that last. So wherever it is
// stopped every query has its names, and running it again finishes it.
func (r Renaming) Run(ctx context.Context, home document.Home) error {
	if err := input.CheckName(store.Audience, r.To); err != nil {
		return fault.Invalid("to", "%w", err)
	}
	return withAudiences(ctx, home.Redis, home.Store, func(ctx context.Context, saved []*store.Record) error {
		old := named(saved, r.From)
		if old == nil {
			return errNoAudience(r.From)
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
			return fault.New(fault.From(err).Code, "%w; until you rename it again, the audience answers to both %s and %s", err, query.Quote(r.From), query.Quote(r.To))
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
		return fault.New(fault.Conflict, "the definition of the audience %s was lost from Redis; save it again", query.Quote(r.From))
	case old.Deleting:
		return fault.New(fault.Conflict, "%s is being deleted, so it cannot be renamed", query.Quote(r.From))
	case attached:
		return fault.InField("to", fault.New(fault.Conflict, "%s is attached to the keys %s; choose another name", query.Quote(r.To), a.Pattern))
	case records[0] != nil:
		return fault.InField("to", fault.New(fault.Conflict, "there is already %s named %s; choose another name", records[0].Kind.WithArticle(), query.Quote(r.To)))
	}
	return nil
}

// redefinition is the new query of an audience that uses the old name.
type redefinition struct {
	audience *store.Record
	query    string
}

func (r Renaming) changesTo(saved []*store.Record) ([]redefinition, error) {
	var changes []redefinition
	for _, name := range DependentsOf(saved)[r.From] {
		if name == r.To {
			return nil, fault.InField("to", fault.New(fault.Conflict, "%s now uses %s, so it cannot take its place", query.Quote(r.To), query.Quote(r.From)))
		}
		audience := named(saved, name)
		text, err := query.Rename(audience.Query, r.From, r.To)
		if err != nil {
			return nil, fault.InField("to", fault.New(fault.OverLimit, "the audience %s cannot take that name: %w", query.Quote(name), err))
		}
		changes = append(changes, redefinition{audience, text})
	}
	return changes, nil
}

func (r Renaming) finish(ctx context.Context, in *store.Store, changes []redefinition) error {
	for _, c := range changes {
		next := store.Definition{Query: c.query, Description: c.audience.Description}
		if err := in.SwapAudience(ctx, c.audience.Name, c.audience.Definition(), next); err != nil {
			return err
		}
	}
	if err := r.ChangeReports(ctx); err != nil {
		return err
	}
	return in.EndRename(ctx, r.From, r.To)
}
