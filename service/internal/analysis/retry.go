package analysis

import (
	"context"
	"errors"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/store"
)

// These bound how often, and for how long, a question is asked again.
const (
	maxRetries  = 10
	retryWithin = 2 * time.Second
)

// RetryIfStale answers a question, and again if the catalog changed meanwhile: a plan knows only the days,
// segments and values that existed when it was made. Where the catalog keeps changing, the last
// answer stands, and is partial if its data was being imported or deleted.
func RetryIfStale[Request, Result any](ctx context.Context, sets *store.Store, request Request, answer func(context.Context, Request) (Result, error)) (Result, error) {
	for start, retries := time.Now(), 0; ; retries++ {
		tracked, seen := store.Track(ctx)
		result, err := answer(tracked, request)
		// A list of users fails with a conflict or errChanged if its data changes while it is read, so those are tried again too.
		if err != nil && fault.From(err).Code != fault.Conflict && !errors.Is(err, errChanged) || retries == maxRetries || time.Since(start) > retryWithin {
			return result, err
		}
		if outdated, failure := sets.OutdatedMeanwhile(ctx, seen); failure != nil {
			return *new(Result), failure
		} else if !outdated {
			return result, err
		}
	}
}
