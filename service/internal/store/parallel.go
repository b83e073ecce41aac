package store

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// namesPerPart is how many records or indexes one pipeline reads where there are many. Parsing them takes longer than Redis does.
const namesPerPart = 64

// inParts shares the work on n names among the processors.
func inParts(ctx context.Context, n int, work func(ctx context.Context, from, to int) error) error {
	if n <= namesPerPart {
		return work(ctx, 0, n)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0) + 1) // one of them waits for Redis
	for from := 0; from < n; from += namesPerPart {
		group.Go(func() error { return work(ctx, from, min(n, from+namesPerPart)) })
	}
	return group.Wait()
}
