package engine

import (
	"context"

	"rollcall/internal/heap"
)

// Touch has the system provide the memory for up to that many more bytes of cache, as far as the cache has
// room, so that no question waits for it. Like a background plan, it pauses while a question is in flight.
func (e *Engine) Touch(ctx context.Context, bytes int64) error {
	room := int64(e.cache.GetMaximum()) - int64(e.cache.WeightedSize())
	return heap.Touch(min(bytes, room), func() error { return e.traffic.awaitQuiet(ctx) })
}
