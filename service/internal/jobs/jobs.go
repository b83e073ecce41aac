// Package jobs runs upkeep: work that is safe to repeat, and without which answers are still right.
package jobs

import (
	"context"
	"errors"
	"sync"
	"time"

	"rollcall/service/internal/attach"
	"rollcall/service/message"
)

// interval is the longest pause between two rounds of a store's jobs.
const interval = 10 * time.Minute

type job struct {
	name string
	run  func(context.Context) error
	// background is for a job that may take so long that it would hold up the archiving of a key about to expire.
	// Loop starts it at most once in an interval.
	background bool
}

// Runner runs a list of jobs in rounds.
type Runner struct {
	jobs []job
	// pause says how long to wait after a round.
	pause func() time.Duration
}

// Every is a Runner of one job that keeps its own pace.
func Every(pause time.Duration, name string, run func(context.Context) error) *Runner {
	return &Runner{jobs: []job{{name: name, run: run}}, pause: func() time.Duration { return pause }}
}

// Loop runs a round of the jobs now, and another after each pause. It calls report with each job that fails,
// and returns once ctx has ended and no job is running.
func (r *Runner) Loop(ctx context.Context, report func(job string, err error)) {
	ctx = attach.Recurring(ctx)
	run := func(j job) {
		if err := j.run(ctx); err != nil && ctx.Err() == nil {
			report(j.name, err)
		}
	}
	var background sync.WaitGroup
	defer background.Wait()
	var backgroundDue time.Time
	for {
		// Rounds may be seconds apart while archived keys expire, and an audit that cannot finish scans every key each time.
		if now := time.Now(); !now.Before(backgroundDue) {
			backgroundDue = now.Add(interval)
			for _, j := range r.jobs {
				if j.background { // if the last one is still running, it has the lock, and this one ends at once
					background.Go(func() { run(j) })
				}
			}
		}
		for _, j := range r.jobs {
			if !j.background {
				run(j)
			}
		}
		if Pause(ctx, r.pause()) != nil {
			return
		}
	}
}

// Pause waits for a time. It fails as soon as ctx ends.
func Pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}

// Once runs each job in turn, and returns all their failures.
func (r *Runner) Once(ctx context.Context) error {
	var failures []error
	for _, j := range r.jobs {
		if err := j.run(ctx); err != nil {
			failures = append(failures, message.Errorf("%s: %w", j.name, err))
		}
	}
	return errors.Join(failures...)
}
