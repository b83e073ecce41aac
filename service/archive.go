package service

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/table"
)

// ArchiveResult says what one run of archiving read.
type ArchiveResult struct {
	Name string `json:"name"`
	// Days counts the days that were read, and Whole those that were over and had all their keys.
	Days  int      `json:"days"`
	Whole int      `json:"whole"`
	Notes []string `json:"notes"`
}

// Table is the result as one row.
func (r *ArchiveResult) Table() table.Table {
	t := table.New("name", "days", "whole")
	t.Add(table.Text(r.Name), table.Count(int64(r.Days)), table.Count(int64(r.Whole)))
	return t
}

// Archive copies the days of an attached event into the store, and has Upkeep go on
// doing so. It only ever adds users, so it is safe to repeat. progress may be nil.
func (s *Service) Archive(ctx context.Context, name string, progress func(done, total int)) (*ArchiveResult, error) {
	_, a, err := s.attachment(ctx, name)
	if err != nil {
		return nil, err
	}
	if a.Kind != store.Event {
		return nil, fault.Invalid("name", "%s is %s, and only an event has days to archive", query.Quote(name), a.Kind.WithArticle())
	}
	// An archived day is read from the store alone, so late writes would never show without later runs.
	if !a.Archive {
		a.Archive = true
		if err := s.store.Attach(ctx, a); err != nil {
			return nil, err
		}
	}
	return s.archive(ctx, a, nil, progress)
}

// archiveLog is what a process remembers between its runs of upkeep.
type archiveLog struct {
	sync.Mutex
	// signatures is those of the days that it has archived whole.
	signatures map[signed]int64
	// expiry is when the first key of the last run expires, or zero.
	expiry time.Time
}

type signed struct {
	pattern, name string
	day           period.Day
}

func (s *Service) archiveAll(ctx context.Context) error {
	settings, err := s.store.Settings(ctx)
	if err != nil {
		return err
	}
	s.archived.Lock()
	defer s.archived.Unlock()
	s.archived.expiry = time.Time{}
	var failures []error
	for _, a := range settings.Attached {
		if !a.Archive {
			continue
		}
		if _, err := s.archive(ctx, a, s.archived, nil); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", query.Quote(a.Name), err))
		}
	}
	return errors.Join(failures...)
}

// archiver is one run for one attachment.
type archiver struct {
	*Batch
	attachment store.Attachment
	erased     store.Erased
	result     ArchiveResult
	skipped    int
	// held is about the bytes that the batch holds.
	held int
}

// bytesPerCommit bounds the memory of a run.
const bytesPerCommit = 32 << 20

// archive skips, if it has a log, the days that have not changed since this process archived them.
func (s *Service) archive(ctx context.Context, a store.Attachment, log *archiveLog, progress func(done, total int)) (*ArchiveResult, error) {
	form, err := source.Parse(a.Pattern)
	if err != nil {
		return nil, err
	}
	r := &archiver{attachment: a, result: ArchiveResult{Name: a.Name, Notes: []string{}}}
	if r.Batch, err = s.NewBatch(ctx); err != nil {
		return nil, err
	}
	if r.erased, err = s.store.Erased(ctx); err != nil {
		return nil, err
	}
	r.stage = store.CopyBegins
	var left time.Duration
	if form.PerUser() {
		left, err = r.transpose(ctx, progress)
	} else {
		left, err = r.copyDays(ctx, log, progress)
	}
	if expiry := r.now.Add(left); log != nil && left > 0 && (log.expiry.IsZero() || expiry.Before(log.expiry)) {
		log.expiry = expiry
	}
	if r.skipped > 0 {
		r.result.Notes = append(r.result.Notes, fmt.Sprintf("%d sign-ins were left out, because their keys name no usable user id.", r.skipped))
	}
	return &r.result, err
}

// wanted leaves alone a day that the archive has had and let go.
func (r *archiver) wanted(name string, day period.Day) bool {
	record := r.stored[name]
	return record == nil || !record.Term(day).Expired(r.now.Unix()) || record.Term(day).Has(store.Fragment)
}

func (r *archiver) copyDays(ctx context.Context, log *archiveLog, progress func(done, total int)) (time.Duration, error) {
	keys := r.service.source
	originals, left, err := keys.Originals(ctx, r.attachment, r.now)
	if err != nil {
		return 0, err
	}
	signatures := map[signed]int64{}
	for i, o := range originals {
		if progress != nil {
			progress(i+1, len(originals))
		}
		sealed := r.stored[o.Name] != nil && r.stored[o.Name].Term(o.Day).Has(store.Sealed)
		if !r.wanted(o.Name, o.Day) || log != nil && sealed && o.Empty() {
			continue
		}
		if key := (signed{r.attachment.Pattern, o.Name, o.Day}); log != nil && o.Steady && o.Whole {
			if signatures[key], err = keys.Signature(ctx, o); err != nil {
				return 0, err
			}
			if known, ok := log.signatures[key]; ok && sealed && known == signatures[key] {
				continue
			}
		}
		if err := r.copyDay(ctx, o); err != nil {
			return 0, err
		}
		if r.held += 1000; r.held >= bytesPerCommit {
			r.held = 0
			if err := r.Commit(ctx, nil); err != nil {
				return 0, err
			}
		}
	}
	if err := r.Commit(ctx, nil); err != nil {
		return 0, err
	}
	for key, signature := range signatures {
		log.signatures[key] = signature
	}
	return left, nil
}

func (r *archiver) copyDay(ctx context.Context, o source.Original) error {
	g, err := r.name(o.Name, store.Event)
	if err != nil {
		return err
	}
	g.hourly, g.intent.Hourly = o.Hourly, o.Hourly
	_, day, err := r.eventDay(o.Name, moment{period.Hour{Day: o.Day}, o.Hourly})
	if err != nil {
		return err
	}
	intact, err := r.service.source.Read(ctx, o, func(clock int, segment store.Segment, users bitmap.Set) {
		if users = users.Without(r.erased.Barred(segment, o.Day)); users.Len() == 0 {
			return
		}
		day.segment(segment).AddSet(users)
		r.all.segment(segment).AddSet(users)
		if r.held += users.Weight(); o.Hourly {
			g.hour(period.Hour{Day: o.Day, Clock: clock}).segment(segment).AddSet(users)
		}
	}, func(clock int, id string) error {
		if r.held += len(id); r.erased.Bars(id, o.Day) {
			return nil
		}
		return r.addEvent(o.Name, id, moment{period.Hour{Day: o.Day, Clock: clock}, o.Hourly})
	})
	r.count(g, o.Day, o.Whole && intact)
	return err
}

func (r *archiver) count(g *gathered, day period.Day, whole bool) {
	if r.result.Days++; whole {
		r.result.Whole++
		g.intent.Whole = append(g.intent.Whole, day)
	}
}

func (r *archiver) transpose(ctx context.Context, progress func(done, total int)) (time.Duration, error) {
	name := r.attachment.Name
	originals, left, err := r.service.source.Transpose(ctx, r.attachment, r.now, func(user string, day period.Day) error {
		if checkID(user) != nil {
			r.skipped++
		} else if r.wanted(name, day) && !r.erased.Bars(user, day) {
			return r.AddDay(name, user, day)
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	for _, o := range originals {
		if !r.wanted(name, o.Day) {
			continue
		}
		g, _, err := r.eventDay(name, moment{Hour: period.Hour{Day: o.Day}})
		if err != nil {
			return 0, err
		}
		r.count(g, o.Day, o.Whole)
	}
	return left, r.Commit(ctx, progress)
}
