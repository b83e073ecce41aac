package write

import (
	"context"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/input"
	"rollcall/service/internal/store"
)

// Erase removes a user from every stored set and from the dictionary.
func (s *Service) Erase(ctx context.Context, id string) error {
	_, err := s.EraseUser(ctx, id)
	return err
}

// EraseUser is Erase that also reports whether anything stored had the id.
func (s *Service) EraseUser(ctx context.Context, id string) (stored bool, err error) {
	if err := input.CheckID(id); err != nil {
		return false, fault.Invalid("id", "%w", err)
	}
	flags, err := idempotently(ctx, s, "erase", id, func(ctx context.Context, _ store.Request, id string) ([]bool, error) {
		stored, err := s.erase(ctx, id)
		return []bool{stored}, err
	})
	return slices.Contains(flags, true), err
}

// erase erases the user whom an id stands for, which takes in all their anonymous ids.
func (s *Service) erase(ctx context.Context, id string) (stored bool, err error) {
	ctx = conn.OnMaster(ctx)
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return false, err
	}
	owners, err := s.Store.Resolve(ctx, []string{id})
	if err == nil && owners[0] != id {
		stored, err = s.eraseID(ctx, settings, owners[0])
	}
	if err != nil {
		return false, err
	}
	own, err := s.eraseID(ctx, settings, id)
	if err == nil && store.IsAnonymous(id) { // its owner's erasure may have been stopped once the link was gone
		err = s.FinishErasures(ctx)
	}
	return stored || own, err
}

func (s *Service) eraseID(ctx context.Context, settings store.Settings, id string) (stored bool, err error) {
	if err := s.Store.MarkErased(ctx, id, s.Today(settings)); err != nil {
		return false, err
	}
	if err := s.Store.ForgetSetAside(ctx, id); err != nil {
		return false, err
	}
	offsets, err := s.Store.Offsets(ctx, settings.IDs, []string{id})
	if err != nil {
		return false, err
	}
	if offsets[0] == store.Unknown { // it may have left the dictionary just before an erasure was stopped, or a link was made
		if stored, err = s.Store.EraseAliases(ctx, id); err != nil {
			return false, err
		}
		return stored, s.FinishErasures(ctx)
	}
	stored, err = s.Store.Erase(ctx, id, offsets[0])
	return stored || offsets[0] >= store.FirstTextOffset, err
}

// FinishErasures completes the erasures that were stopped halfway.
func (s *Service) FinishErasures(ctx context.Context) error {
	_, err := s.Store.FinishErasures(ctx)
	return err
}
