package jobs

import (
	"context"
	"time"

	"rollcall/service/internal/write"
)

const (
	mergeJob = "merge"
	// mergePoll is how long a merge that another process has queued, or left, may go unnoticed.
	mergePoll = 5 * time.Second
	// mergeGathering lets the links of one burst share a round.
	mergeGathering = 100 * time.Millisecond
	// mergeRest is how many times as long as a step took the next one waits, so that questions keep most of the machine.
	mergeRest = 4
)

// KeepMerging merges anonymous ids soon after they are linked, until ctx ends. It calls report when that fails.
func KeepMerging(ctx context.Context, writes *write.Service, report func(job string, err error)) {
	merger := writes.Store.NewMerger(func(ctx context.Context, worked time.Duration) { _ = Pause(ctx, mergeRest*worked) })
	for failed := false; ctx.Err() == nil; {
		wait, err := writes.Store.MergesWait(ctx)
		if wait {
			wait, err = writes.Conn.WithLock(ctx, writes.Store.LockKey(mergeJob), merger.Finish)
		}
		if err != nil && !failed && ctx.Err() == nil {
			report(mergeJob, err)
		}
		if failed = err != nil; !wait || failed {
			select {
			case <-ctx.Done():
			case <-writes.Linked:
			case <-time.After(mergePoll):
			}
		}
		_ = Pause(ctx, mergeGathering)
	}
}
