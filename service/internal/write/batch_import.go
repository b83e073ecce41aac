package write

import (
	"context"
	"maps"
	"slices"
)

// ImportBatch is a Batch with the methods that only the importer needs. Those of Batch itself are public names.
type ImportBatch struct{ *Batch }

// Counts reports whether the rows of an event are kept as occurrences, and not only as who had one.
func (b ImportBatch) Counts(event string) bool { return b.counts(event) }

// AddUser says that there is such a user.
func (b ImportBatch) AddUser(user string) error {
	offset, err := b.offsetOf(user)
	if err == nil {
		b.enrol(user, offset)
		b.all.add(offset)
	}
	return err
}

// AddArrival adds the event of an arrival, and nothing else of it. Beside what the batch keeps, it keeps all that this
// event keeps in the store. The fingerprint is as an Occurrence's.
func (b ImportBatch) AddArrival(a *Arrival, fingerprint uint64) error {
	return b.add(&Occurrence{Event: a.Event, User: a.User, Day: a.At.Day, Clock: a.At.Clock, Timed: a.Timed, Fingerprint: fingerprint}, a)
}

// AlreadyKept gives the times, amounts and properties that the batch's events keep in the store. It leaves out the events that keep none.
func (b ImportBatch) AlreadyKept(ctx context.Context) (map[string]Keeping, error) {
	names := slices.Collect(maps.Keys(b.names))
	stored := b.stored
	if b.trial && len(names) > 0 { // it has read no records
		records, err := b.service.Store.Lookup(ctx, names...)
		if err != nil {
			return nil, err
		}
		stored = maps.Clone(stored)
		for i, name := range names {
			stored[name] = records[i]
		}
	}
	kept := map[string]Keeping{}
	for _, name := range names {
		if record := stored[name]; record != nil && !record.Keeps.IsZero() {
			kept[name] = Keeping{Times: record.Keeps.Times, Amounts: slices.Clone(record.Keeps.Amounts), Properties: slices.Clone(record.Keeps.Properties)}
		}
	}
	return kept, nil
}
