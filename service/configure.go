package service

import (
	"context"

	"rollcall/service/fault"
	"rollcall/service/internal/store"
)

// NameSettings changes the settings of a name. A nil field is left as it is.
type NameSettings struct {
	// Hourly switches counting by the hour, for what is written from now on.
	Hourly *bool `json:"hourly,omitempty"`
}

// Configure changes the settings of an event, which it creates if need be.
func (s *Service) Configure(ctx context.Context, name string, change NameSettings) error {
	if err := checkName(store.Event, name); err != nil {
		return err
	}
	if change.Hourly == nil {
		return fault.Invalid("hourly", "nothing to change; give a setting")
	}
	settings, err := s.store.Settings(ctx)
	if err != nil {
		return err
	}
	list := []*store.Intent{store.NewIntent(name, store.Event)}
	if err := s.admit(ctx, settings, list); err != nil {
		return err
	}
	if _, err := s.store.Declare(ctx, settings.Zone, list); err != nil {
		return err
	}
	return s.store.SetHourly(ctx, name, *change.Hourly)
}
