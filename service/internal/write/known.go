package write

import (
	"context"
	"slices"

	"rollcall/service/internal/store"
)

// Known reports, for each id, whether it has been written and not erased since.
func (w Arrivals) Known(ctx context.Context, ids []string) ([]bool, error) {
	s := w.service
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return nil, err
	}
	offsets, err := s.Store.Offsets(ctx, settings.IDs, ids)
	if err != nil {
		return nil, err
	}
	numeric := slices.Clone(offsets)
	for i, offset := range numeric {
		if offset >= store.FirstTextOffset {
			numeric[i] = store.Unknown
		}
	}
	known := make([]bool, len(ids))
	if slices.ContainsFunc(numeric, func(offset store.Offset) bool { return offset != store.Unknown }) {
		if known, err = s.Store.InAll(ctx, numeric); err != nil {
			return nil, err
		}
	}
	for i, offset := range offsets {
		known[i] = known[i] || offset >= store.FirstTextOffset && offset != store.Unknown
	}
	return known, nil
}
