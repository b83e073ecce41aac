package write

import (
	"rollcall/service/fault"
	"rollcall/service/internal/store"
)

// The limits on one call of UpdateUsers. A value is a bit in each of store.Slices sets of its
// user's segment, so the work grows with dimensions and segments, not with users.
const (
	// maxBatchDimensions keeps the one script of a segment, during which Redis serves nobody else, short.
	maxBatchDimensions = 1000
	// maxBatchSpread is the most pairs of a dimension and a segment.
	maxBatchSpread = 50_000
)

func errTooManyDimensions() error {
	return fault.New(fault.TooLarge, "a batch sets up to %d different dimensions, and this one has more; "+
		"keep ids and values out of their names, or split it", maxBatchDimensions)
}

// checkSpread refuses a batch that would change too many segments of its dimensions.
// Text ids get their offsets side by side, so they count as one segment.
func checkSpread(kind store.IDKind, ids []string, dimensions map[string]assignments) error {
	segments := make([]store.Segment, len(ids))
	for i, id := range ids {
		offset, numeric := kind.Number(id)
		if !numeric {
			offset = store.FirstTextOffset
		}
		segments[i], _ = offset.Split()
	}
	spread := 0
	for _, assigned := range dimensions {
		reached := map[store.Segment]bool{}
		for user := range assigned {
			reached[segments[user]] = true
		}
		spread += len(reached)
	}
	if spread > maxBatchSpread {
		return fault.New(fault.TooLarge, "a batch sets up to %d pairs of a dimension and a block of a million ids, and this one has %d; "+
			"split it, with neighbouring ids together", maxBatchSpread, spread)
	}
	return nil
}
