package attach

import (
	"context"
	"time"

	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/period"
)

// A day that is archived whole may still get late writes. Copying it again reads it from both the source and the store, and
// for all days at once that halves the speed of questions. So upkeep counts the bits of its keys, and copies it if they have
// changed. One user put in and another taken out leave the count as it was, so it is also copied once a day regardless.

// runPatience bounds a run's waiting for questions, where no archived key expires.
const runPatience = 5 * time.Second

type archivedDay struct {
	attachment store.Attachment
	name       string
	day        period.Day
}

// sighting is the signature of a day's keys, and the date on which this process last copied them, if it has.
type sighting struct {
	signature int64
	copiedOn  period.Day
}

type recurringKey struct{}

// Recurring says that ArchiveAll is called many times an hour, so that it may leave the daily copying of a day to a later run.
func Recurring(ctx context.Context) context.Context {
	return context.WithValue(ctx, recurringKey{}, true)
}

// recheck reports whether a whole day must be copied, and what to remember of it if that is then done.
func (r *archiver) recheck(ctx context.Context, o source.Original, state *archiveState) (seen sighting, due bool, err error) {
	r.giveWay(ctx, state)
	signature, err := r.service.Source.Signature(ctx, o)
	if err != nil {
		return seen, false, err
	}
	now, sealed := r.batch.Began(), r.term(o.Name, o.Day).Has(store.Sealed)
	seen, known := state.seenBefore[archivedDay{r.attachment, o.Name, o.Day}]
	// Each day has its own hour, which spreads the work whenever the process began. Its first run has none.
	itsTurn := ctx.Value(recurringKey{}) == nil || state.seenBefore != nil && int(o.Day%24+24)%24 == now.Hour()
	due = !sealed || itsTurn && (!known || seen.copiedOn != period.DayOf(now))
	if !due && !known {
		seen.signature, err = r.archivedBits(ctx, o)
	}
	if due || seen.signature != signature {
		return sighting{signature, period.DayOf(now)}, true, err
	}
	return seen, false, err
}

// giveWay waits until no question is in flight, or the run has no patience left.
func (r *archiver) giveWay(ctx context.Context, state *archiveState) {
	began := time.Now()
	patient, cancel := context.WithTimeout(ctx, state.patience)
	defer cancel()
	_ = r.service.Engine.AwaitQuiet(patient) // if ctx has ended, the next read says so
	state.patience -= time.Since(began)
}

// archivedBits is the signature of keys that hold just what the archive has of a day. It reads only the indexes.
func (r *archiver) archivedBits(ctx context.Context, o source.Original) (bits int64, err error) {
	record := r.batch.Stored()[o.Name]
	sets := []store.Set{record.Day(o.Day)}
	if o.Hourly {
		sets = make([]store.Set, 24)
		for clock := range sets {
			sets[clock] = record.Hour(period.Hour{Day: o.Day, Clock: clock})
		}
	}
	reads := make([]*store.Read, len(record.Segments))
	for i, segment := range record.Segments {
		reads[i] = &store.Read{Segment: segment, Sets: sets}
	}
	if err := r.service.Store.Survey(ctx, reads); err != nil {
		return 0, err
	}
	for _, read := range reads {
		for _, entry := range read.Entries {
			bits += int64(entry.Count)
		}
	}
	return bits, nil
}
