package importer

import "context"

// relay fills buffers on another processor while the one before them is used.
type relay[Buffer any] struct {
	filled chan *Buffer
	// err is why no more were filled. It is read only once filled is closed.
	err    error
	cancel func()
}

// newRelay calls fill until it fails or the context ends.
func newRelay[Buffer any](ctx context.Context, ahead int, start func(context.Context) (fill func(*Buffer) error)) *relay[Buffer] {
	ctx, cancel := context.WithCancel(ctx)
	r, fill := &relay[Buffer]{filled: make(chan *Buffer, ahead), cancel: cancel}, start(ctx)
	go func() {
		defer close(r.filled)
		buffers := make([]Buffer, ahead+2) // beside those that wait, one is in use and one is being filled
		for i := 0; r.err == nil; i++ {
			buffer := &buffers[i%len(buffers)]
			if r.err = fill(buffer); r.err == nil {
				r.filled <- buffer
				r.err = ctx.Err()
			}
		}
	}()
	return r
}

// next gives a buffer that is valid until the next call.
func (r *relay[Buffer]) next() (*Buffer, error) {
	if buffer, more := <-r.filled; more {
		return buffer, nil
	}
	return nil, r.err
}

// stop returns once nothing is being filled. A nil relay has nothing to stop.
func (r *relay[Buffer]) stop() {
	if r != nil {
		r.cancel()
		for range r.filled { //nolint:revive // drained, so that the other goroutine can end
		}
	}
}
