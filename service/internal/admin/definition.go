package admin

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/store"
	"rollcall/service/query"
)

// Definable is an Audience or a Formula.
type Definable interface{ draft() draft }

// draft is an audience or a formula as it was typed.
type draft struct {
	kind                    store.Kind
	name, text, description string
}

// field is the parameter that holds the text.
func (d draft) field() string {
	if d.kind == store.Formula {
		return "metric"
	}
	return "query"
}

func (d draft) parse() (fmt.Stringer, error) {
	if d.kind == store.Formula {
		return query.ParseMetric(d.text)
	}
	return query.Parse(d.text)
}

// definition is the draft as it is stored. Its text is empty if it cannot be read.
func (d draft) definition() store.Definition {
	definition := store.Definition{Description: strings.TrimSpace(d.description)}
	if tree, err := d.parse(); err == nil {
		definition.Query = tree.String()
	}
	return definition
}

// Define defines or redefines an audience or a formula.
func (s *Service) Define(ctx context.Context, what Definable) error {
	return s.put(ctx, what.draft(), func(*store.Record) error { return nil })
}

// DefineNew is Define for a name that is not taken.
func (s *Service) DefineNew(ctx context.Context, what Definable) error {
	d := what.draft()
	return s.put(ctx, d, func(old *store.Record) error {
		if old != nil {
			return fault.InField("name", fault.New(fault.Conflict,
				"there is already a saved %s named %q; choose another name, or edit that one", d.kind, d.name))
		}
		return nil
	})
}

// Redefine is Define for a definition that still has a version.
func (s *Service) Redefine(ctx context.Context, what Definable, version string) error {
	d := what.draft()
	return s.put(ctx, d, func(old *store.Record) error {
		switch {
		case old == nil:
			return fault.InField("version", fault.New(fault.Conflict,
				"%.200s was deleted or renamed after you opened it, so your change was not saved", query.Quote(d.name)))
		case old.Definition().Version() != version && old.Definition() != d.definition():
			return store.ErrDefinitionChanged(d.kind)
		}
		return nil
	})
}

// Redefines reports whether saving an audience or a formula would change the text of one that exists.
func Redefines(ctx context.Context, in *store.Store, what Definable) (bool, error) {
	d := what.draft()
	records, err := in.Lookup(ctx, d.name)
	if err != nil || records[0] == nil || records[0].Kind != d.kind {
		return false, err
	}
	// A renaming can leave quotes in a stored text that printing would drop.
	return draft{kind: d.kind, text: records[0].Query}.definition().Query != d.definition().Query, nil
}

// withDefinitions runs a change that must be checked against the saved audiences and formulas. No
// other such change, in any process, comes between its checks and its write.
func withDefinitions(ctx context.Context, in *store.Store, change func(ctx context.Context, saved []*store.Record) error) error {
	return in.Exclusively(ctx, "audiences", func(ctx context.Context) error {
		saved, err := in.Definitions(ctx)
		if err != nil {
			return err
		}
		return change(ctx, saved)
	})
}

// named finds a record among some that are sorted by name. It returns nil if there is none of that kind.
func named(records []*store.Record, kind store.Kind, name string) *store.Record {
	i, found := slices.BinarySearchFunc(records, name, func(r *store.Record, name string) int { return strings.Compare(r.Name, name) })
	if !found || records[i].Kind != kind {
		return nil
	}
	return records[i]
}

func errNotDefined(kind store.Kind, name string) error {
	return fault.New(fault.NotFound, "there is no saved %s named %.200s", kind, query.Quote(name))
}

// put saves a draft, unless accept refuses the definition that it would replace, which is nil if there is none.
func (s *Service) put(ctx context.Context, d draft, accept func(old *store.Record) error) error {
	return withDefinitions(ctx, s.Store, func(ctx context.Context, saved []*store.Record) error {
		old := named(saved, d.kind, d.name)
		if err := accept(old); err != nil {
			return err
		}
		if err := s.checkDraft(ctx, d, saved); err != nil {
			return err
		}
		settings, err := s.Store.Settings(ctx)
		if err != nil {
			return err
		}
		if err := s.Writes.Admit(ctx, settings, []*store.Intent{store.NewIntent(d.name, d.kind)}); err != nil {
			return err
		}
		if d.kind == store.Formula { // a Rollcall that knows only format 1 would take it for a tag
			if _, err := s.Store.Raise(ctx); err != nil {
				return err
			}
		}
		return s.Store.SwapDefinition(ctx, d.kind, d.name, old.Definition(), d.definition())
	})
}

// DeleteDefinition deletes an audience or a formula that no other uses.
func (s *Service) DeleteDefinition(ctx context.Context, kind store.Kind, name string) error {
	return withDefinitions(ctx, s.Store, func(ctx context.Context, saved []*store.Record) error {
		old := named(saved, kind, name)
		if old == nil {
			return errNotDefined(kind, name)
		}
		if err := DependentsOf(saved).CheckUnused(name); err != nil {
			return err
		}
		return s.Store.SwapDefinition(ctx, kind, name, old.Definition(), store.Definition{})
	})
}
