package service

import (
	"context"

	"rollcall/service/internal/jobs"
	"rollcall/service/internal/store"
	"rollcall/service/internal/write"
)

// AnonymousPrefix begins the id of a user who has not logged in. Only such a user can be merged into another.
const AnonymousPrefix = store.AnonymousPrefix

// Alias says that an anonymous id and a user's id are one user.
type Alias = write.Alias

// Link makes an anonymous id one user with another, and returns the user whom it then stands for: the first link of an
// anonymous id wins. From then on what is written under it goes to that user. What it had before follows by a merge,
// and until then a note in each answer counts it.
func (s *Service) Link(ctx context.Context, alias Alias) (UserID, error) {
	return s.writes.Link(ctx, alias)
}

// FinishMerges does the merges that wait now. One that was stopped is finished by any later one.
func (s *Service) FinishMerges(ctx context.Context) error { return s.writes.FinishMerges(ctx) }

// KeepMerging does merges soon after their links, at a pace that leaves questions fast, until ctx ends. It calls report when
// that begins to fail.
func (s *Service) KeepMerging(ctx context.Context, report func(job string, err error)) {
	jobs.KeepMerging(ctx, s.writes, report)
}
