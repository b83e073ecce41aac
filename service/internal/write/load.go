package write

import (
	"context"
	"slices"

	"rollcall/service/internal/conn"
	"rollcall/service/internal/store"
)

// load runs a bulk write. Until it has ended, what it writes to reads as partial,
// so one that is killed leaves no number wrongly complete.
// begins is store.LoadBegins or store.CopyBegins.
func (s *Service) load(ctx context.Context, settings store.Settings, begins store.Stage, intents []*store.Intent,
	write func(map[string]*store.Record) error,
) error {
	ctx = conn.OnMaster(ctx)
	if err := s.Admit(ctx, settings, intents); err != nil {
		return err
	}
	declare := func(stage store.Stage) (map[string]*store.Record, error) {
		for _, intent := range intents {
			// All is written first and only grows, so it never lacks a user of another set.
			if intent.Name != store.All {
				intent.Stage = stage
			}
		}
		return s.Store.Declare(ctx, settings.Zone, intents)
	}
	records, err := declare(begins)
	if err != nil {
		return err
	}
	if err := write(records); err != nil {
		return err
	}
	if err := s.Store.KeepInAll(ctx, settings, records); err != nil {
		return err
	}
	if records, err = declare(begins.End()); err != nil || begins != store.LoadBegins {
		return err
	}
	for _, record := range records {
		if err := s.Store.Refilled(ctx, record); err != nil {
			return err
		}
	}
	return nil
}

// Admit checks that the catalog will take a write, and only then fixes the settings and the format that it depends on.
func (s *Service) Admit(ctx context.Context, settings store.Settings, intents []*store.Intent) error {
	for _, intent := range intents {
		if err := refuseAttached(settings, intent.Name, intent.Kind, true); err != nil {
			return err
		}
	}
	if err := s.Store.Check(ctx, intents); err != nil {
		return err
	}
	if err := s.Store.Fix(ctx, settings, writesDays(intents)); err != nil || !needsUpgrade(settings, intents) {
		return err
	}
	_, err := s.Store.Raise(ctx)
	return err
}

// needsUpgrade reports whether a write keeps what the store's format has no place for.
func needsUpgrade(settings store.Settings, intents []*store.Intent) bool {
	return settings.Upgradable() && slices.ContainsFunc(intents, func(intent *store.Intent) bool { return !intent.Keeps.IsZero() })
}

func writesDays(intents []*store.Intent) bool {
	return slices.ContainsFunc(intents, func(intent *store.Intent) bool { return len(intent.Days) > 0 })
}
