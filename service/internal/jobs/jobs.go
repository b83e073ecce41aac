// Package jobs runs the upkeep of a store. Each job is safe to repeat, answers are right
// without it, and of all the processes that have the store open only one runs it at a time.
package jobs

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"rollcall/service/internal/admin"
	"rollcall/service/internal/attach"
	"rollcall/service/internal/audit"
	"rollcall/service/internal/backend"
	"rollcall/service/internal/write"
)

// interval is the longest pause between two rounds.
const interval = 10 * time.Minute

type job struct {
	// name is also that of the job's lock.
	name string
	run  func(context.Context) error
	// background is for a job that may take so long that it would hold up the archiving of a key about to expire.
	// Loop starts it at most once in an interval.
	background bool
}

// Runner runs the jobs of one store.
type Runner struct {
	backend *backend.Backend
	jobs    []job
	// untilDue says how soon the next round is needed. It returns longest if nothing needs one sooner.
	untilDue func(longest time.Duration) time.Duration
}

// New lists the jobs, in the order of a round.
func New(writes *write.Service, attachments *attach.Service, audits *audit.Service) *Runner {
	return &Runner{backend: writes.Backend, untilDue: attachments.UntilDue, jobs: []job{
		{name: attach.ArchiveJob, run: attachments.ArchiveAll},
		{name: "erase", run: writes.FinishErasures},
		{name: "pack", run: writes.Store.Pack},
		{name: admin.TrimJob, run: writes.Store.Trim},
		{name: "audit", run: audits.Record, background: true},
	}}
}

// Loop runs a round of the jobs now, and another whenever one is due, until ctx ends. It calls report with each job that fails.
func (r *Runner) Loop(ctx context.Context, report func(job string, err error)) {
	r.schedule(ctx, func(j job) {
		if err := r.run(ctx, j); err != nil && ctx.Err() == nil {
			report(j.name, err)
		}
	})
}

// schedule calls run with each job when it is due. It returns once ctx has ended and no job is running.
func (r *Runner) schedule(ctx context.Context, run func(job)) {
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
		select {
		case <-ctx.Done():
			return
		case <-time.After(r.untilDue(interval)):
		}
	}
}

// Once runs each job in turn, and returns all their failures.
func (r *Runner) Once(ctx context.Context) error {
	var failures []error
	for _, j := range r.jobs {
		if err := r.run(ctx, j); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", j.name, err))
		}
	}
	return errors.Join(failures...)
}

// run does a job under its lock, or nothing if the lock is taken.
func (r *Runner) run(ctx context.Context, j job) error {
	// Since it was opened, the store may have been given a newer format, or a restore may have begun.
	if _, err := r.backend.Store.Settings(ctx); err != nil {
		return err
	}
	_, err := r.backend.Conn.WithLock(ctx, r.backend.Store.LockKey(j.name), j.run)
	return err
}
