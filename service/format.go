package service

import (
	"context"

	"rollcall/service/internal/admin"
)

// Upgraded is the formats that a store had before and after Upgrade.
type Upgraded = admin.Upgraded

// Upgradable reports whether the store has an older format than new ones get. It works as it is, and older
// Rollcalls can still open it.
func (s *Service) Upgradable(ctx context.Context) (bool, error) {
	settings, err := s.backend.Store.Settings(ctx)
	return err == nil && settings.Upgradable(), err
}

// Upgrade raises the store to the newest format, which older Rollcalls refuse, so stop them first. It then packs tiny sets
// and stores unions, as upkeep would. This Rollcall's questions and writes may go on. An Upgrade that was stopped is
// finished by repeating it. progress, which may be nil, counts names.
func (s *Service) Upgrade(ctx context.Context, progress func(done, total int)) (Upgraded, error) {
	return s.admin.Upgrade(ctx, progress)
}
