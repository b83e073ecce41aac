// Package stall lets a request give up on a Redis that has gone silent. It limits each
// wait for a reply, and not their sum, so work that gets its replies may take any time.
package stall

import (
	"context"
	"sync/atomic"
	"time"

	"rollcall/service/message"
)

// Err is in the chain of every error that reports a stall.
var Err = message.Errorf("is stalled")

// Watch holds how long one request waits for a reply of Redis, and the first stall that it met.
type Watch struct {
	limit  time.Duration
	cancel context.CancelCauseFunc
	ended  atomic.Bool
	found  atomic.Pointer[error]
}

type watchKey struct{}

// Begin returns a context under which no reply is awaited for longer than limit.
// The first stall cancels it, so that a page of many questions waits only once.
func Begin(ctx context.Context, limit time.Duration) (context.Context, *Watch) {
	w := &Watch{limit: limit}
	ctx, w.cancel = context.WithCancelCause(ctx)
	return context.WithValue(ctx, watchKey{}, w), w
}

// In returns the watch that is in force under ctx, or nil. One that has found a stall stays in force.
func In(ctx context.Context) *Watch {
	w, _ := ctx.Value(watchKey{}).(*Watch)
	if w == nil || w.ended.Load() && w.Found() == nil {
		return nil
	}
	return w
}

// Limit is how long Redis may be silent.
func (w *Watch) Limit() time.Duration { return w.limit }

// End lifts the limit from the work that goes on under the context, such as a download or an import.
func (w *Watch) End() { w.ended.Store(true) }

// Report records a stall, and cancels the context.
func (w *Watch) Report(err error) {
	w.found.CompareAndSwap(nil, &err)
	w.cancel(err)
}

// Found returns the first stall that was reported, or nil.
func (w *Watch) Found() error {
	if err := w.found.Load(); err != nil {
		return *err
	}
	return nil
}
