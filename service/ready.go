package service

import (
	"context"

	"rollcall/service/internal/jobs"
	"rollcall/service/internal/ready"
)

// GetReady fills this process's cache with what is likely to be asked for: all, the dimensions, the tags and the last
// month of days, in that order and up to two thirds of the cache. Then it asks the questions, so that their counts are
// cached too; one that has a mistake is passed over. It writes nothing, and gives way to other questions.
func (s *Service) GetReady(ctx context.Context, questions ...Request) error {
	return s.ready.Round(ctx, questions)
}

// StayReady does what GetReady does now, soon after an import by any process, after midnight, and every few minutes,
// until ctx ends. It calls questions for those to ask, and report with the first of any failures in a row.
func (s *Service) StayReady(ctx context.Context, questions func(context.Context) ([]Request, error), report func(job string, err error)) {
	jobs.Every(ready.LookEvery, "ready", s.ready.Watch(questions).Look).Loop(ctx, report)
}
