package write

import (
	"context"
	"maps"
	"slices"
)

// AlreadyKept gives the times, amounts and properties that the batch's events keep in the store. It leaves out the events that keep none.
func (b *Batch) AlreadyKept(ctx context.Context) (map[string]Keeping, error) {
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
