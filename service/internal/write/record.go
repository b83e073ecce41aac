package write

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/input"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
)

// Event is one thing that a user did.
type Event struct {
	Event string `json:"event" form:"event"`
	User  UserID `json:"user" form:"user"`
	// Time is RFC 3339, a Unix time, a day, or empty for now.
	Time string `json:"time,omitempty" form:"time,omitempty"`
	// Amounts and Properties are kept from the event's first with them. An amount has it count times too.
	Amounts    *Amounts    `json:"amounts,omitempty" form:"-"`
	Properties *Properties `json:"properties,omitempty" form:"-"`
}

// eventTime is when an event happened, on the store's clock.
type eventTime struct {
	period.Hour
	// timed is false when only the day is known.
	timed bool
}

func (t eventTime) marks() store.Marks {
	if t.timed {
		return store.WithHours
	}
	return store.WithoutHours
}

func (t eventTime) check(now time.Time) error { return cmp.Or(t.checkHour(), checkDay(t.Day, now)) }

func (t eventTime) checkHour() error {
	if t.timed && (t.Clock < 0 || t.Clock > 23) {
		return fault.Invalid("time", "%d is not an hour of the day", t.Clock)
	}
	return nil
}

func (e Event) check(now time.Time) (eventTime, error) {
	if err := input.CheckName(store.Event, e.Event); err != nil {
		return eventTime{}, err
	}
	if err := input.CheckID(string(e.User)); err != nil {
		return eventTime{}, err
	}
	if e.Time == "" {
		return eventTime{period.HourOf(now), true}, nil
	}
	if instant, ok := parseInstant(e.Time); ok {
		if instant.Sub(now) > 24*time.Hour {
			return eventTime{}, errAhead(message.Text(e.Time), now)
		}
		hour := period.HourOf(instant.In(now.Location()))
		return eventTime{hour, true}, checkDay(hour.Day, now)
	}
	day, err := period.ParseDay(e.Time)
	if err != nil {
		return eventTime{}, fault.Invalid("time",
			"the time %.40q cannot be read; write a day, 2026-12-01, or RFC 3339 with its offset, 2026-12-01T09:30:00+08:00, or a Unix time", e.Time)
	}
	return eventTime{Hour: period.Hour{Day: day}}, checkDay(day, now)
}

func checkDay(day period.Day, now time.Time) error {
	if day > period.DayOf(now)+1 {
		return errAhead(day.Words(), now)
	}
	if first := period.Calendar().From; day < first {
		return fault.Invalid("time", "%s is before %s, the first day that can be stored", day, first)
	}
	return nil
}

func errAhead(when message.Message, now time.Time) error {
	return fault.Invalid("time", "%s is more than a day ahead; it is now %s %s in %s",
		when, period.DayOf(now), now.Format("15:04"), message.Zone(now.Location().String()))
}

// Record writes events, and reports for each whether it was the user's first of that name that day.
func (s *Service) Record(ctx context.Context, events ...Event) ([]bool, error) {
	if err := checkBatch(len(events), eventItems); err != nil || len(events) == 0 {
		return []bool{}, err
	}
	return idempotently(ctx, s, "record", events, s.record)
}

func (s *Service) record(ctx context.Context, request store.Request, events []Event) ([]bool, error) {
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return nil, err
	}
	now, all := request.Time.In(settings.Zone), make([]occurrence, len(events))
	for i, event := range events {
		if all[i], err = event.occurrence(now); err != nil {
			return nil, inItem("events", i, len(events), err)
		}
		// A receipt stays in its segment, and a repeat may find an anonymous user merged into another.
		if request.Nonce != "" && store.IsAnonymous(all[i].given) {
			all[i].ticket.ID = xxhash.Sum64String(request.Nonce + ":" + strconv.Itoa(i))
		}
	}
	return s.writeOccurrences(ctx, settings, request, all)
}

func (e Event) occurrence(now time.Time) (o occurrence, err error) {
	o.event, o.given, o.mode = e.Event, string(e.User), store.Reported
	if o.when, err = e.check(now); err == nil {
		o.cells, err = checkCells(e.Event, *cmp.Or(e.Amounts, new(Amounts)), *cmp.Or(e.Properties, new(Properties)))
	}
	return o, err
}

// Undo takes a user out of one day of an event, with that day's hours and totals.
func (s *Service) Undo(ctx context.Context, event Event) error {
	_, err := idempotently(ctx, s, "undo", event, s.undo)
	return err
}

func (s *Service) undo(ctx context.Context, request store.Request, event Event) ([]bool, error) {
	ctx = conn.OnMaster(ctx)
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return nil, err
	}
	when, err := event.check(request.Time.In(settings.Zone))
	if err != nil {
		return nil, err
	}
	if err := refuseAttached(settings, event.Event, store.Event, false); err != nil {
		return nil, err
	}
	if err := s.beforeRemoving(ctx, settings, []string{string(event.User)}); err != nil {
		return nil, err
	}
	records, err := s.Store.Lookup(ctx, event.Event)
	if err != nil || records[0] == nil {
		return nil, err
	}
	if err := records[0].Kind.Accept(event.Event, store.Event); err != nil {
		return nil, err
	}
	offsets, err := s.Store.UserOffsets(ctx, settings.IDs, []string{string(event.User)})
	if err != nil || offsets[0] == store.Unknown {
		return nil, err
	}
	return nil, s.Store.Remove(ctx, offsets[0], records[0], period.Daily.Of(when.Day))
}
