package service

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const upkeepInterval = 10 * time.Minute

// trimJob's lock is also held by whatever else moves deadlines.
const trimJob = "trim"

// job is a piece of upkeep. Each is safe to repeat, and answers are right without it.
type job struct {
	name string
	run  func(context.Context) error
}

func (s *Service) jobs() []job {
	return []job{{"archive", s.archiveAll}, {"pack", s.store.Pack}, {trimJob, s.store.Trim}}
}

// Upkeep runs the jobs of Tidy now, every ten minutes, and before an archived key
// expires, until ctx ends. It calls report with each job that fails.
func (s *Service) Upkeep(ctx context.Context, report func(job string, err error)) {
	for {
		s.runJobs(ctx, func(job string, err error) {
			if ctx.Err() == nil {
				report(job, err)
			}
		})
		select {
		case <-ctx.Done():
			return
		case <-time.After(s.untilUpkeep()):
		}
	}
}

// Tidy archives the attachments that ask for it, packs the segments that have not been
// written for an hour, and drops expired days from the indexes. A job that another process is running is left to it.
func (s *Service) Tidy(ctx context.Context) error {
	var failures []error
	s.runJobs(ctx, func(job string, err error) { failures = append(failures, fmt.Errorf("%s: %w", job, err)) })
	return errors.Join(failures...)
}

func (s *Service) runJobs(ctx context.Context, failed func(job string, err error)) {
	for _, j := range s.jobs() {
		if _, err := s.conn.WithLock(ctx, s.store.LockKey(j.name), j.run); err != nil {
			failed(j.name, err)
		}
	}
}
