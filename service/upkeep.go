package service

import (
	"context"
)

// Upkeep runs the jobs of Tidy now, every ten minutes, and before an archived key
// expires, until ctx ends. It calls report with each job that fails.
func (s *Service) Upkeep(ctx context.Context, report func(job string, err error)) {
	s.jobs.Loop(ctx, report)
}

// Tidy archives the attachments that ask for it, finishes erasures that were stopped, packs the segments that
// have not been written for an hour, drops expired days from the indexes, and records a memory audit once an hour.
// A job that another process is running is left to it.
func (s *Service) Tidy(ctx context.Context) error { return s.jobs.Once(ctx) }
