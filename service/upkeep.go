package service

import (
	"context"
	"errors"
)

// Upkeep runs the jobs of Tidy now, every ten minutes, and before an archived key
// expires, until ctx ends; merges are left to KeepMerging. It calls report with each job that fails.
func (s *Service) Upkeep(ctx context.Context, report func(job string, err error)) {
	s.jobs.Loop(ctx, report)
}

// Tidy merges the anonymous ids that wait, archives the attachments that ask for it, finishes erasures that were stopped, drops expired days from the
// indexes, packs the segments that have not been written for an hour, stores unions of months, and records a memory
// audit once an hour. A job that another process is running is left to it.
func (s *Service) Tidy(ctx context.Context) error {
	return errors.Join(s.FinishMerges(ctx), s.jobs.Once(ctx))
}

// Watch has Redis announce changes to this process, until ctx ends. A question whose data is cached then checks all of
// it in one round trip, and not key by key. Watch reports whether that works for now, and keeps trying if not. It never does
// on a Cluster or for a user who may only read. Answers are the same either way.
func (s *Service) Watch(ctx context.Context) bool { return s.backend.Watch(ctx) }
