package attach

import (
	"context"
	"slices"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/admin"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/input"
	"rollcall/service/internal/source"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
)

// checkRebuild refuses a correction that would drop what it cannot make again: a user of an
// archived day whom the keys, read the former way, no longer give.
func (s *Service) checkRebuild(ctx context.Context, p *attachPlan, events []*store.Record) error {
	t := s.newTracer(p.settings.IDs)
	byName, err := t.survey(ctx, p.former, s.Now().In(p.settings.Zone))
	if err != nil {
		return err
	}
	var untraced []period.Day
	for _, event := range slices.DeleteFunc(slices.Clone(events), func(r *store.Record) bool { return !p.former.Claims(r.Name) }) {
		for _, day := range s.copiedDays(event) {
			traced, err := t.trace(ctx, event, day, byName[event.Name][day])
			if err != nil {
				return err
			}
			if !traced {
				untraced = append(untraced, day)
			}
		}
	}
	if len(untraced) == 0 {
		return nil
	}
	return fault.InField("replace", fault.New(fault.Conflict,
		"the archive of %s cannot be rebuilt: on %s it has users whose keys are gone, or who were imported or recorded; "+
			"to discard it and start from the keys that are left, use %s",
		query.Quote(p.former.Name), admin.DescribeDays(distinctDays(untraced)), message.Flag("replace")))
}

// tracer gathers the users that keys give, by day, to compare them with an archive.
type tracer struct {
	service *Service
	ids     store.IDKind
	days    map[period.Day]map[store.Segment]*bitmap.Builder
	// erased is who is left out.
	erased store.Erased
	// hasUnknownUser marks the days with a user whom the store has never seen.
	hasUnknownUser map[period.Day]bool
	// users holds ids until enough have come to be looked up together, and when has the day of each.
	users []string
	when  []period.Day
}

// usersPerLookup bounds the users that wait.
const usersPerLookup = 10_000

func (s *Service) newTracer(ids store.IDKind) *tracer {
	return &tracer{service: s, ids: ids, days: map[period.Day]map[store.Segment]*bitmap.Builder{}, hasUnknownUser: map[period.Day]bool{}}
}

// survey lists the keys of an attachment by name and day. Keys per user cannot be read a day at a time, so it gathers those at once.
func (t *tracer) survey(ctx context.Context, a store.Attachment, now time.Time) (map[string]map[period.Day]source.Original, error) {
	form, err := source.Parse(a.Pattern)
	if err != nil {
		return nil, err
	}
	if form.PerUser() {
		_, err = t.service.Source.Transpose(ctx, a, now, func(user string, day period.Day) error {
			if input.CheckID(user) == nil && !t.erased.Bars(user, day) {
				return t.add(ctx, user, day)
			}
			return nil
		})
		return nil, err
	}
	originals, err := t.service.Source.Originals(ctx, a, nil, now)
	byName := map[string]map[period.Day]source.Original{}
	for _, o := range originals.Days {
		if byName[o.Name] == nil {
			byName[o.Name] = map[period.Day]source.Original{}
		}
		byName[o.Name][o.Day] = o
	}
	return byName, err
}

// read gathers the users of a day's keys, each key's into the tracer for its hour.
func (t *tracer) read(ctx context.Context, day period.Day, keys source.Original, into func(clock int) *tracer) error {
	_, err := t.service.Source.Read(ctx, keys, func(clock int, segment store.Segment, users bitmap.Set) {
		into(clock).builder(day, segment).AddSet(users.Without(t.erased.Barred(segment, day)))
	}, func(clock int, id string) error {
		if t.erased.Bars(id, day) {
			return nil
		}
		return into(clock).add(ctx, id, day)
	})
	return err
}

func (t *tracer) forget(day period.Day) {
	delete(t.days, day)
	delete(t.hasUnknownUser, day)
}

func (t *tracer) builder(day period.Day, segment store.Segment) *bitmap.Builder {
	if t.days[day] == nil {
		t.days[day] = map[store.Segment]*bitmap.Builder{}
	}
	if t.days[day][segment] == nil {
		t.days[day][segment] = new(bitmap.Builder)
	}
	return t.days[day][segment]
}

func (t *tracer) add(ctx context.Context, user string, day period.Day) error {
	if t.users, t.when = append(t.users, user), append(t.when, day); len(t.users) < usersPerLookup {
		return nil
	}
	return t.lookUp(ctx)
}

func (t *tracer) lookUp(ctx context.Context) error {
	// The days of one user come together.
	offsets, err := t.service.Store.Offsets(ctx, t.ids, slices.Compact(slices.Clone(t.users)))
	if err != nil {
		return err
	}
	for i, day := range t.when {
		if i > 0 && t.users[i] != t.users[i-1] {
			offsets = offsets[1:]
		}
		if offsets[0] == store.Unknown {
			t.hasUnknownUser[day] = true
		} else {
			segment, position := offsets[0].Split()
			t.builder(day, segment).Add(position)
		}
	}
	t.users, t.when = t.users[:0], t.when[:0]
	return nil
}

// trace reports whether every stored user of a day has been gathered or is in its keys, and forgets the day.
func (t *tracer) trace(ctx context.Context, event *store.Record, day period.Day, keys source.Original) (bool, error) {
	defer t.forget(day)
	err := t.read(ctx, day, keys, func(int) *tracer { return t })
	if err == nil {
		err = t.lookUp(ctx)
	}
	if err != nil {
		return false, err
	}
	for _, segment := range event.Segments {
		stored, err := t.service.Store.Members(ctx, segment, event.Day(day))
		if err != nil || stored.Without(t.builder(day, segment).Take()).Len() > 0 {
			return false, err
		}
	}
	return true, nil
}
