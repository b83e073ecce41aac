package write

import (
	"context"
	"time"

	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/store"
	"rollcall/service/period"
)

// SetBatch is a Batch that also takes a segment of users at a time, as they are read from attached keys.
// These methods stand apart from Batch because that type is public.
type SetBatch struct{ *Batch }

// NewSetBatch begins a bulk load. stage is store.LoadBegins, or store.CopyBegins for an archive.
func (s *Service) NewSetBatch(ctx context.Context, stage store.Stage) (SetBatch, error) {
	batch, err := s.NewBatch(ctx)
	if err != nil {
		return SetBatch{}, err
	}
	batch.stage = stage
	return SetBatch{batch}, nil
}

// Settings is the store's settings when the batch began.
func (b SetBatch) Settings() store.Settings { return b.settings }

// Began is when the batch began, in the store's zone.
func (b SetBatch) Began() time.Time { return b.now }

// Stored is the records that the store had when the batch began, by name, and an empty one for each name that the batch adds.
func (b SetBatch) Stored() map[string]*store.Record { return b.stored }

// TextIDs is the text ids that have been added since the last commit.
func (b SetBatch) TextIDs() []string { return b.textIDs }

// OpenTag returns a function that gives a tag to the users of a segment.
func (b SetBatch) OpenTag(tag string) (func(store.Segment, bitmap.Set), error) {
	data, err := b.name(tag, store.Tag)
	if err != nil {
		return nil, err
	}
	return func(segment store.Segment, users bitmap.Set) { data.tag.segment(segment).AddSet(users) }, nil
}

// SetHourly says whether the event's hours are kept too, whatever the store has for it.
func (b SetBatch) SetHourly(event string, hourly bool) error {
	data, err := b.name(event, store.Event)
	if err == nil {
		data.hourly, data.intent.Hourly = hourly, hourly
	}
	return err
}

// OpenDay adds a day of an event, with no users yet. timed says that its users will come with their hours.
func (b SetBatch) OpenDay(event string, day period.Day, timed bool) (DaySets, error) {
	data, users, err := b.eventDay(event, eventTime{period.Hour{Day: day}, timed})
	return DaySets{b.Batch, eventDay{data, day, users}, timed}, err
}

// DaySets is one day of an event in a SetBatch, with its hours. It lasts until the next commit.
type DaySets struct {
	batch *Batch
	eventDay
	timed bool
}

// AddSet adds the users of a segment to the day and, if it is timed, to the hour that begins at clock.
func (d DaySets) AddSet(clock int, segment store.Segment, users bitmap.Set) {
	d.members.segment(segment).AddSet(users)
	if d.timed {
		d.of.hour(period.Hour{Day: d.day, Clock: clock}).segment(segment).AddSet(users)
	}
}

// AddID is AddSet for one user.
func (d DaySets) AddID(clock int, id string) error {
	return d.batch.addEvent(d.of.intent.Name, id, eventTime{period.Hour{Day: d.day, Clock: clock}, d.timed})
}

// MarkWhole says that the day is over and has all its users, so that the commit seals it.
func (d DaySets) MarkWhole() { d.of.intent.Whole = append(d.of.intent.Whole, d.day) }
