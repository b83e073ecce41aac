package attach

import (
	"context"
	"slices"

	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/period"
)

// unsealOutgrown readies the stored days of a name for keys that they were not archived from. A sealed day is
// read from the store alone, so one that lacks a user of those keys is unsealed, to be read with them.
// The others stay sealed, and so stay complete when the keys have gone.
func (s *Service) unsealOutgrown(ctx context.Context, settings store.Settings, a store.Attachment) error {
	events, err := s.eventsOf(ctx, a)
	if err != nil {
		return err
	}
	now := s.Now().In(settings.Zone)
	sealed := func(d store.Day) bool { return d.Has(store.Sealed) && !d.Expired(now.Unix()) }
	events = slices.DeleteFunc(events, func(r *store.Record) bool { return !slices.ContainsFunc(r.Days, sealed) })
	if len(events) == 0 {
		return nil
	}
	t := s.newTracer(settings.IDs)
	if t.erased, err = s.Store.Erased(ctx); err != nil {
		return err
	}
	keys, err := t.survey(ctx, a, now)
	if err != nil {
		return err
	}
	for _, event := range events {
		var outgrown []period.Day
		for _, day := range event.Days {
			if !sealed(day) {
				continue
			}
			lacks, err := t.lacksUsersOf(ctx, event, day.Day, keys[event.Name][day.Day])
			if err != nil {
				return err
			}
			if lacks {
				outgrown = append(outgrown, day.Day)
			}
		}
		if err := s.Store.Unseal(ctx, event.Name, outgrown); err != nil {
			return err
		}
	}
	return nil
}

// lacksUsersOf reports whether a stored day, or one of its hours, lacks a user who has been gathered or is in its keys.
func (t *tracer) lacksUsersOf(ctx context.Context, event *store.Record, day period.Day, keys source.Original) (bool, error) {
	if !keys.Hourly {
		if err := t.read(ctx, day, keys, func(int) *tracer { return t }); err != nil {
			return false, err
		}
		return t.lacksGathered(ctx, day, event.Day(day))
	}
	hours := map[int]*tracer{}
	err := t.read(ctx, day, keys, func(clock int) *tracer {
		if hours[clock] == nil {
			hours[clock] = t.service.newTracer(t.ids)
		}
		return hours[clock]
	})
	if err != nil {
		return false, err
	}
	for clock, hour := range hours {
		if lacks, err := hour.lacksGathered(ctx, day, event.Hour(period.Hour{Day: day, Clock: clock})); lacks || err != nil {
			return lacks, err
		}
	}
	return false, nil
}

// lacksGathered reports whether a stored set lacks a user who has been gathered for a day, and forgets the day.
func (t *tracer) lacksGathered(ctx context.Context, day period.Day, set store.Set) (bool, error) {
	defer t.forget(day)
	if err := t.lookUp(ctx); err != nil || t.hasUnknownUser[day] {
		return true, err
	}
	for segment, gathered := range t.days[day] {
		stored, err := t.service.Store.Members(ctx, segment, set)
		if err != nil || gathered.Take().Without(stored).Len() > 0 {
			return true, err
		}
	}
	return false, nil
}
