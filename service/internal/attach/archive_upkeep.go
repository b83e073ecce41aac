package attach

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
)

// archiveState is what a process remembers between its runs of upkeep.
type archiveState struct {
	sync.Mutex
	// seen has what this run has found of the days that are archived whole, and seenBefore what the last one did.
	// That is nil in the first run.
	seen, seenBefore map[archivedDay]sighting
	// patience is how much longer this run may wait for questions.
	patience time.Duration
	// due is when the keys that expire need the next run, or zero.
	due time.Time
}

// ArchiveJob names the upkeep job that archives, and so its lock.
const ArchiveJob = "archive"

// lastReadMargin is how long before an archived key expires it is read a last time.
const lastReadMargin = 20 * time.Second

// runBy makes sure that the next run is no later than due.
func (state *archiveState) runBy(due time.Time) {
	if state.due.IsZero() || due.Before(state.due) {
		state.due = due
	}
}

// planForExpiry brings the next run forward for a key whose TTL is left.
func (state *archiveState) planForExpiry(now time.Time, left time.Duration) {
	// A key that is in its last seconds has just been read; the next may follow it closely.
	if left <= lastReadMargin {
		left = 2 * lastReadMargin
	}
	state.runBy(now.Add(left - lastReadMargin))
	// Only a day that is over is archived whole, and a key that lives 24 hours outlasts its day by seconds.
	state.runBy((period.DayOf(now) + 1).Start(now.Location()))
}

// UntilDue is how long ArchiveAll can wait before an archived key expires, up to longest.
func (s *Service) UntilDue(longest time.Duration) time.Duration {
	s.archived.Lock()
	defer s.archived.Unlock()
	if s.archived.due.IsZero() {
		return longest
	}
	wait := s.archived.due.Sub(s.Now())
	if wait <= 0 { // the run was long, or another process made it
		return lastReadMargin
	}
	return min(wait, longest)
}

// retryDelay is how soon keys that expire are tried again after a failure.
const retryDelay = time.Minute

// ArchiveAll archives every attachment that asks for it, but for the whole days whose keys show no change.
func (s *Service) ArchiveAll(ctx context.Context) error {
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return err
	}
	state := &s.archived
	state.Lock()
	defer state.Unlock()
	state.seen, state.seenBefore, state.patience = map[archivedDay]sighting{}, state.seen, runPatience
	// At midnight a key that expires may have only seconds left.
	if !state.due.IsZero() || slices.ContainsFunc(settings.Attached, func(a store.Attachment) bool { return a.Archive && a.Expires }) {
		state.patience = 0
	}
	state.due = time.Time{}
	var failures []error
	for _, a := range settings.Attached {
		if !a.Archive {
			continue
		}
		if _, err := s.archive(ctx, a, state, nil); err != nil {
			if failures = append(failures, message.Errorf("%s: %w", query.Quote(a.Name), err)); a.Expires {
				state.runBy(s.Now().Add(retryDelay))
			}
		}
	}
	return errors.Join(failures...)
}
