package attach

import (
	"context"
	"maps"
	"slices"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/input"
	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/internal/write"
	"rollcall/service/message"
	"rollcall/service/period"
)

// archiver is one run of archiving for one attachment.
type archiver struct {
	service    *Service
	batch      write.SetBatch
	attachment store.Attachment
	erased     store.Erased
	result     ArchiveResult
	// unusable counts what was left out because its key has no name or user id that can be stored.
	unusable int
	// held estimates the bytes that the batch holds.
	held int
}

// bytesPerCommit bounds the memory of a run.
const bytesPerCommit = 32 << 20

// archive copies the days of an attachment. Given the state of upkeep, it skips whole days whose keys show no change.
func (s *Service) archive(ctx context.Context, a store.Attachment, state *archiveState, progress func(done, total int)) (*ArchiveResult, error) {
	form, err := source.Parse(a.Pattern)
	if err != nil {
		return nil, err
	}
	if a.Rebuild.Discarding() {
		return nil, write.ErrDiscarding(a.Name)
	}
	r := &archiver{service: s, attachment: a, result: ArchiveResult{Name: a.Name}}
	if r.batch, err = s.Writes.NewSetBatch(ctx, store.CopyBegins); err != nil {
		return nil, err
	}
	if r.erased, err = s.Store.Erased(ctx); err != nil {
		return nil, err
	}
	var originals source.Originals
	if form.PerUser() {
		originals, err = r.transpose(ctx, progress)
	} else if originals, err = s.Source.Originals(ctx, a, slices.Collect(maps.Keys(r.batch.Stored())), r.batch.Began()); err == nil {
		err = r.copyDays(ctx, originals.Days, state, progress)
	}
	if err == nil && a.Rebuild == store.Refilling {
		err = s.whileAttached(ctx, a, func(ctx context.Context, current store.Attachment) error {
			current.Rebuild = ""
			return s.Store.Attach(ctx, current)
		})
	}
	if err != nil {
		return nil, err
	}
	if state != nil && originals.Left > 0 {
		state.planForExpiry(r.batch.Began(), originals.Left)
	}
	r.result.Notes = []string{}
	r.result.note(originals.Notes...)
	if r.unusable > 0 {
		r.result.note(message.New(
			"Days left out because the name or user id in their key is too long or is not plain text: %d.", r.unusable))
	}
	return &r.result, nil
}

// commit writes the batch, unless the mapping that it was read with has been corrected, and erases
// again whoever was erased while it held them.
func (r *archiver) commit(ctx context.Context, progress func(done, total int)) error {
	textIDs, before := r.batch.TextIDs(), r.erased
	r.held = 0
	err := r.service.whileAttached(ctx, r.attachment, func(ctx context.Context, _ store.Attachment) error { return r.batch.Commit(ctx, progress) })
	if err == nil {
		r.erased, err = r.service.Store.Erased(ctx)
	}
	if err != nil {
		return err
	}
	for _, id := range r.erased.Since(before, textIDs) {
		if err := r.service.Writes.Erase(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

// term is what the archive had of a day when the run began.
func (r *archiver) term(name string, day period.Day) store.Term {
	if record := r.batch.Stored()[name]; record != nil {
		return record.Term(day)
	}
	return store.Term{}
}

// shouldCopy is false for a day that was archived whole and has since expired from the archive.
func (r *archiver) shouldCopy(name string, day period.Day) bool {
	term := r.term(name, day)
	return !term.Expired(r.batch.Began().Unix()) || term.Has(store.Fragment)
}

func (r *archiver) copyDays(ctx context.Context, originals []source.Original, state *archiveState, progress func(done, total int)) error {
	copied := map[archivedDay]sighting{}
	for i, o := range originals {
		if progress != nil {
			progress(i+1, len(originals))
		}
		if input.CheckName(store.Event, o.Name) != nil {
			if !o.Empty() {
				r.unusable++
			}
			continue
		}
		term := r.term(o.Name, o.Day)
		sealed := term.Has(store.Sealed)
		// A day that was begun and has no key now has lost it, so it is no zero and cannot be finished.
		orphaned := o.Empty() && term.Has(store.Fragment) && !term.Has(store.Deleted)
		if !r.shouldCopy(o.Name, o.Day) || orphaned || state != nil && sealed && o.Empty() {
			continue
		}
		if key := (archivedDay{r.attachment, o.Name, o.Day}); state != nil && o.Steady && o.Whole {
			seen, due, err := r.recheck(ctx, o, state)
			if err != nil {
				return err
			}
			if !due {
				state.seen[key] = seen
				continue
			}
			copied[key] = seen
		}
		if err := r.copyDay(ctx, o); err != nil {
			return err
		}
		if r.held += 1000; r.held >= bytesPerCommit {
			if err := r.commit(ctx, nil); err != nil {
				return err
			}
		}
	}
	err := r.commit(ctx, nil)
	if err == nil && state != nil {
		maps.Copy(state.seen, copied)
	}
	return err
}

func (r *archiver) copyDay(ctx context.Context, o source.Original) error {
	if err := r.batch.SetHourly(o.Name, o.Hourly); err != nil {
		return err
	}
	day, err := r.batch.OpenDay(o.Name, o.Day, o.Hourly)
	if err != nil {
		return err
	}
	intact, err := r.service.Source.Read(ctx, o, func(clock int, segment store.Segment, users bitmap.Set) {
		if users = users.Without(r.erased.Barred(segment, o.Day)); users.Len() == 0 {
			return
		}
		day.AddSet(clock, segment, users)
		r.held += users.Weight()
	}, func(clock int, id string) error {
		if r.held += len(id); r.erased.Bars(id, o.Day) {
			return nil
		}
		return day.AddID(clock, id)
	})
	r.tally(day, o.Whole && intact)
	return err
}

// tally counts a day in the result, and has the commit seal it if it is whole.
func (r *archiver) tally(day write.DaySets, whole bool) {
	if r.result.Days++; whole {
		r.result.Whole++
		day.MarkWhole()
	}
}

// transpose archives keys that are laid out per user, with a bit for each day.
func (r *archiver) transpose(ctx context.Context, progress func(done, total int)) (source.Originals, error) {
	name := r.attachment.Name
	originals, err := r.service.Source.Transpose(ctx, r.attachment, r.batch.Began(), func(user string, day period.Day) error {
		if input.CheckID(user) != nil {
			r.unusable++
		} else if r.shouldCopy(name, day) && !r.erased.Bars(user, day) {
			return r.batch.AddDay(name, user, day)
		}
		return nil
	})
	if err != nil {
		return originals, err
	}
	for _, o := range originals.Days {
		if !r.shouldCopy(name, o.Day) {
			continue
		}
		day, err := r.batch.OpenDay(name, o.Day, false)
		if err != nil {
			return originals, err
		}
		r.tally(day, o.Whole)
	}
	return originals, r.commit(ctx, progress)
}
