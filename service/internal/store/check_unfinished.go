package store

import (
	"context"
	"slices"

	"rollcall/service/message"
)

// checkErasures finishes the erasures that have not ended, and begins to watch for new ones.
func (c *checker) checkErasures(ctx context.Context) (err error) {
	if c.watch, err = c.WatchAll(ctx); err != nil {
		return err
	}
	for _, line := range c.watch {
		c.found("", message.New("erasures have not ended, so their users are left out of answers and are still stored"), true, line.pending().Len())
	}
	if c.mend {
		c.watch, err = c.FinishErasures(ctx)
	}
	return err
}

// checkDeletedDays finishes the deletions of days that were stopped.
func (c *checker) checkDeletedDays(ctx context.Context, records []*Record) error {
	for _, record := range records {
		if !slices.ContainsFunc(record.Days, func(day Day) bool { return day.Has(Deleted) }) {
			continue
		}
		// The record is read last, since a deleted day may have been written again.
		var all []Listing
		if err := c.EachIndex(ctx, []*Record{record}, func(listings []Listing) error {
			all = append(all, slices.DeleteFunc(listings, func(l Listing) bool { return !l.hasDeletedDays() })...)
			return nil
		}); err != nil {
			return err
		}
		later, err := c.Lookup(ctx, record.Name)
		if err != nil {
			return err
		}
		all = slices.DeleteFunc(all, func(l Listing) bool { l.Record = later[0]; return l.Record == nil || !l.hasDeletedDays() })
		if c.found(record.Name, message.New("segments still have days that were deleted"), true, len(all)); len(all) > 0 && c.mend {
			if err := c.finishDeleteDays(ctx, record.Name); err != nil {
				return err
			}
		}
	}
	return nil
}
