package store

import (
	"context"

	"rollcall/service/fault"
)

// movesLock is held while a merge has a user in two places, and by the jobs that must not meet that.
const movesLock = "moves"

// AfterMerges finishes the merges that wait, and then runs work, while no others are made.
func (s *Store) AfterMerges(ctx context.Context, work func(context.Context) error) error {
	return s.redis.AwaitLock(ctx, s.LockKey(movesLock), func(ctx context.Context) error {
		if err := s.NewMerger(nil).Finish(ctx); err != nil {
			return err
		}
		return work(ctx)
	})
}

// BetweenMoves runs work that reads many segments, while no merge moves a user from one to another. If it cannot hold
// merges up, as for a Redis user who may only read, it fails when there were any.
func (s *Store) BetweenMoves(ctx context.Context, work func(context.Context) error) error {
	before, err := s.Settings(ctx)
	if err != nil {
		return err
	}
	if before.Links > 0 {
		ran := false
		err := s.redis.AwaitLock(ctx, s.LockKey(movesLock), func(ctx context.Context) error { ran = true; return work(ctx) })
		if ran || ctx.Err() != nil {
			return err
		}
	}
	if err := work(ctx); err != nil {
		return err
	}
	after, err := s.Settings(ctx)
	if err == nil && (before.Merging > 0 || after.Links != before.Links) {
		return fault.New(fault.Conflict, "anonymous ids were being merged meanwhile, so some users' data may have been missed; try again, as a Redis user who may write")
	}
	return err
}
