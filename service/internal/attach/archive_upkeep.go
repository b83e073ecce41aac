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

// archiveLog is what a process remembers between its runs of upkeep.
type archiveLog struct {
	sync.Mutex
	// signatures is those of the days that it has archived whole since the start of day.
	// One user put in and another taken out leave a signature as it was, so none is trusted for longer.
	signatures map[signed]int64
	day        period.Day
	// due is when the keys that expire need the next run, or zero.
	due time.Time
}

type signed struct {
	attachment store.Attachment
	name       string
	day        period.Day
}

// ArchiveJob names the upkeep job that archives, and so its lock.
const ArchiveJob = "archive"

// lastCall is how long before an archived key expires it is read a last time.
const lastCall = 20 * time.Second

func (log *archiveLog) runBy(due time.Time) {
	if log.due.IsZero() || due.Before(log.due) {
		log.due = due
	}
}

// expect plans for a key that has some time left.
func (log *archiveLog) expect(now time.Time, left time.Duration) {
	// A key that is in its last seconds has just been read; the next may follow it closely.
	if left <= lastCall {
		left = 2 * lastCall
	}
	log.runBy(now.Add(left - lastCall))
	// Only a day that is over is archived whole, and a key that lives 24 hours outlasts its day by seconds.
	log.runBy((period.DayOf(now) + 1).Start(now.Location()))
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
	log := &s.archived
	log.Lock()
	defer log.Unlock()
	log.due = time.Time{}
	if today := s.Today(settings); log.signatures == nil || log.day != today {
		log.signatures, log.day = map[signed]int64{}, today
	}
	var failures []error
	for _, a := range settings.Attached {
		if !a.Archive {
			continue
		}
		if _, err := s.archive(ctx, a, log, nil); err != nil {
			if failures = append(failures, fmt.Errorf("%s: %w", query.Quote(a.Name), err)); a.Expires {
				log.runBy(s.Now().Add(retryArchive))
			}
		}
	}
	return errors.Join(failures...)
}
