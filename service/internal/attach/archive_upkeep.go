package attach

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"rollcall/service/internal/store"
	"rollcall/service/period"
	"rollcall/service/query"
)

// archiveState is what a process remembers between its runs of upkeep.
type archiveState struct {
	sync.Mutex
	// signatures is those of the days that it has archived whole since the start of day.
	// One user put in and another taken out leave a signature as it was, so none is trusted for longer.
	signatures map[archivedDay]int64
	day        period.Day
	// due is when the keys that expire need the next run, or zero.
	due time.Time
}

type archivedDay struct {
	attachment store.Attachment
	name       string
	day        period.Day
}

// ArchiveJob names the upkeep job that archives, and so its lock.
const ArchiveJob = "archive"

// lastCall is how long before an archived key expires it is read a last time.
const lastCall = 20 * time.Second

func (state *archiveState) runBy(due time.Time) {
	if state.due.IsZero() || due.Before(state.due) {
		state.due = due
	}
}

// expect plans for a key that has some time left.
func (state *archiveState) expect(now time.Time, left time.Duration) {
	// A key that is in its last seconds has just been read; the next may follow it closely.
	if left <= lastCall {
		left = 2 * lastCall
	}
	state.runBy(now.Add(left - lastCall))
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
		return lastCall
	}
	return min(wait, longest)
}

// retryArchive is how soon keys that expire are tried again after a failure.
const retryArchive = time.Minute

// ArchiveAll archives every attachment that asks for it, but for the days that have not changed since this process did.
func (s *Service) ArchiveAll(ctx context.Context) error {
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return err
	}
	state := &s.archived
	state.Lock()
	defer state.Unlock()
	state.due = time.Time{}
	if today := s.Today(settings); state.signatures == nil || state.day != today {
		state.signatures, state.day = map[archivedDay]int64{}, today
	}
	var failures []error
	for _, a := range settings.Attached {
		if !a.Archive {
			continue
		}
		if _, err := s.archive(ctx, a, state, nil); err != nil {
			if failures = append(failures, fmt.Errorf("%s: %w", query.Quote(a.Name), err)); a.Expires {
				state.runBy(s.Now().Add(retryArchive))
			}
		}
	}
	return errors.Join(failures...)
}
