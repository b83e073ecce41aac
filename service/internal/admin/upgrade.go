package admin

import (
	"context"

	"rollcall/service/internal/store"
)

// Upgraded is the formats that a store had before and after an upgrade. They are equal if it had the newest.
type Upgraded struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// Upgrade raises the store to the newest format, and then does at once the packing that upkeep would.
func (s *Service) Upgrade(ctx context.Context, progress func(done, total int)) (Upgraded, error) {
	from, err := s.Store.Raise(ctx)
	if err != nil {
		return Upgraded{}, err
	}
	// It takes no lock, since one that was killed would hold the next up. Two packers only do the work twice.
	return Upgraded{from, store.Format}, s.Store.Pack(ctx, progress)
}
