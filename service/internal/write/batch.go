package write

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"rollcall/service/fault"
	"rollcall/service/internal/bitmap"
	"rollcall/service/internal/input"
	"rollcall/service/internal/plain"
	"rollcall/service/internal/store"
	"rollcall/service/period"
)

// Batch gathers a bulk load in memory, as bitmaps, and writes nothing until
// Commit. Its memory follows the sets that it holds, not the rows that made them.
// A method that returns an error has kept nothing. It is not safe for concurrent use.
type Batch struct {
	service  *Service
	settings store.Settings
	now      time.Time
	stage    store.Stage
	trial    bool
	stored   map[string]*store.Record
	names    map[string]*nameData
	// Text ids get offsets from store.FirstTextOffset in the order they come. Commit
	// moves them to those of the dictionary.
	textIDs     []string
	textOffsets map[string]store.Offset
	// all is every user of the batch. allUsers adds those of events and tags to it, and sets united until more are added.
	all    members
	united bool
	// last is the day that was last added to, as the next row's usually is.
	last   eventDay
	recent recentBuilders
	// watch lets Commit leave out users who are erased meanwhile. Commit begins it, unless the batch
	// holds users who were read from the store, for which it must begin before that read.
	watch store.Watch
	links batchLinks

	// keeps and mode are set by Keep. counting says that the batch or some stored event keeps occurrences.
	keeps    store.Keeps
	mode     TotalsMode
	counting bool
	totals   map[string]*eventTotals
	outcome  TotalsOutcome
}

type eventDay struct {
	of      *nameData
	day     period.Day
	members members
}

// members is one set of a batch.
type members map[store.Segment]*bitmap.Builder

func (m members) segment(segment store.Segment) *bitmap.Builder {
	builder := m[segment]
	if builder == nil {
		builder = new(bitmap.Builder)
		m[segment] = builder
	}
	return builder
}

func (m members) add(offset store.Offset) {
	segment, position := offset.Split()
	m.segment(segment).Add(position)
}

func (m members) addSet(segment store.Segment, users bitmap.Set) {
	if users.Len() > 0 {
		m.segment(segment).AddSet(users)
	}
}

func (m members) count() (users int64) {
	for _, builder := range m {
		users += int64(builder.Len())
	}
	return users
}

// nameData is what a batch holds for one name.
type nameData struct {
	// number counts the names that came before this one.
	number int
	intent *store.Intent
	hourly bool
	days   map[period.Day]members
	hours  map[period.Hour]members
	tag    members
	values valueColumn
}

func (data *nameData) hour(hour period.Hour) members {
	if data.hours[hour] == nil {
		data.hours[hour] = members{}
	}
	return data.hours[hour]
}

// addToChecksum adds one item to the checksum of the name's data, which does not depend on their order.
func (data *nameData) addToChecksum(hash, detail uint64) {
	data.intent.Checksum += hash * (2*detail + 1)
}

// NewBatch begins a bulk load.
func (s *Service) NewBatch(ctx context.Context) (*Batch, error) {
	return s.newBatch(ctx, s.Store.Catalog)
}

// NewTrialBatch begins a batch that checks and sums up its rows like any other, but cannot be committed.
// It needs only the kind of each stored name, and so reads no records.
func (s *Service) NewTrialBatch(ctx context.Context) (*Batch, error) {
	b, err := s.newBatch(ctx, func(ctx context.Context) ([]*store.Record, error) {
		list, err := s.Store.ListNames(ctx)
		records := make([]*store.Record, len(list))
		for i, entry := range list {
			records[i] = &store.Record{Name: entry.Text, Kind: entry.Kind}
		}
		return records, err
	})
	if err == nil {
		b.trial = true
	}
	return b, err
}

func (s *Service) newBatch(ctx context.Context, catalog func(context.Context) ([]*store.Record, error)) (*Batch, error) {
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return nil, err
	}
	records, err := catalog(ctx)
	if err != nil {
		return nil, err
	}
	b := &Batch{
		service: s, settings: settings, now: s.Now().In(settings.Zone), stage: store.LoadBegins,
		stored: map[string]*store.Record{}, names: map[string]*nameData{}, textOffsets: map[string]store.Offset{}, all: members{},
		watch: store.Watch{}, totals: map[string]*eventTotals{},
	}
	for _, record := range records {
		if record.Name != store.All {
			b.stored[record.Name], b.counting = record, b.counting || !record.Keeps.IsZero()
		}
	}
	return b, nil
}

// Zone is the time zone in which the batch's days and hours are meant.
func (b *Batch) Zone() *time.Location { return b.settings.Zone }

// AddDay adds an event of which only the day is known.
func (b *Batch) AddDay(event, user string, day period.Day) error {
	if !b.counts(event) { // the way of most rows, which an Occurrence would slow
		return b.addEvent(event, user, eventTime{Hour: period.Hour{Day: day}})
	}
	return b.Add(Occurrence{Event: event, User: user, Day: day})
}

// AddHour adds an event to its day, and to its hour if the event is counted by the hour.
func (b *Batch) AddHour(event, user string, hour period.Hour) error {
	if when := (eventTime{hour, true}); !b.counts(event) && when.checkHour() == nil {
		return b.addEvent(event, user, when)
	}
	return b.Add(Occurrence{Event: event, User: user, Day: hour.Day, Clock: hour.Clock, Timed: true})
}

func (b *Batch) addEvent(event, user string, when eventTime) error {
	offset, err := b.offsetOf(user)
	if err != nil {
		return err
	}
	segment, position := offset.Split()
	data := b.last.of
	if data == nil || data.intent.Name != event {
		data = b.names[event]
	}
	builder := b.recent.find(data, when.Day, segment)
	if builder == nil || data.hourly {
		var day members
		if data, day, err = b.eventDay(event, when); err != nil {
			return err
		}
		builder = day.segment(segment)
		b.recent.keep(data, when.Day, segment, builder)
	}
	b.enrol(user, offset)
	builder.Add(position)
	b.united = false
	data.addToChecksum(xxhash.Sum64String(user), uint64(when.Day))
	if data.hourly && when.timed {
		data.hour(when.Hour).add(offset)
	}
	return nil
}

func (b *Batch) eventDay(event string, when eventTime) (*nameData, members, error) {
	data, day := b.last.of, b.last.members
	if data == nil || b.last.day != when.Day || data.intent.Name != event {
		if data, day = b.names[event], nil; data != nil {
			day = data.days[when.Day]
		}
	}
	if day == nil {
		err := checkDay(when.Day, b.now)
		if err == nil {
			data, err = b.name(event, store.Event)
		}
		if err != nil {
			return nil, nil, err
		}
		day = members{}
		data.days[when.Day], data.intent.Days[when.Day] = day, 0
	}
	if data.hourly {
		data.intent.Days[when.Day] |= when.marks()
	}
	b.last, b.united = eventDay{data, when.Day, day}, false
	return data, day, nil
}

// AddBitmap adds the users of a day of an event, given as a bitmap in the order of
// SETBIT whose offsets are numeric ids.
func (b *Batch) AddBitmap(event string, day period.Day, bits []byte) error {
	if b.settings.IDs == store.TextIDs {
		return fault.New(fault.Conflict, "a bitmap holds numeric ids, and this store keeps all ids as text")
	}
	if int64(len(bits)) > int64(store.FirstTextOffset/8) {
		return fault.New(fault.OverLimit, "a bitmap has at most 512 MB, for the ids below 2^32")
	}
	if !b.keeps.IsZero() || b.totals[event] != nil {
		return errMixed(event)
	}
	data, into, err := b.eventDay(event, eventTime{Hour: period.Hour{Day: day}})
	if err != nil {
		return err
	}
	data.addToChecksum(xxhash.Sum64(bits), uint64(day))
	var segment store.Segment
	for plain := range slices.Chunk(bits, bitmap.PlainBytes) {
		if set := bitmap.FromPlain(plain); set.Len() > 0 {
			into.segment(segment).AddSet(set)
		}
		segment++
	}
	return nil
}

func errMixed(event string) error {
	return fault.New(fault.InvalidInput, "a bitmap has no occurrences, so it cannot be in a batch that keeps those of %q", event)
}

// AddTag gives a user a tag.
func (b *Batch) AddTag(tag, user string) error {
	offset, err := b.offsetOf(user)
	if err != nil {
		return err
	}
	data, err := b.name(tag, store.Tag)
	if err != nil {
		return err
	}
	b.enrol(user, offset)
	data.tag.add(offset)
	b.united = false
	data.addToChecksum(xxhash.Sum64String(user), 0)
	return nil
}

// SetValue gives a user a value of a dimension. The last one set is the one stored.
func (b *Batch) SetValue(dimension, user, value string) error {
	offset, err := b.offsetOf(user)
	if err != nil {
		return err
	}
	if err := plain.CheckValue(value); err != nil {
		return err
	}
	data, err := b.name(dimension, store.Dimension)
	if err != nil {
		return err
	}
	number := data.values.numbers[value]
	if number == 0 {
		if err := b.service.Store.Limits().CheckValues(dimension, len(data.values.values)+1); err != nil {
			return err
		}
		number = data.values.add(value)
	}
	b.enrol(user, offset)
	data.values.set(offset, number)
	b.all.add(offset)
	data.addToChecksum(xxhash.Sum64String(user), xxhash.Sum64String(value))
	return nil
}

func (b *Batch) name(name string, kind store.Kind) (*nameData, error) {
	if data := b.names[name]; data != nil {
		return data, data.intent.Kind.Accept(name, kind)
	}
	if err := input.CheckName(kind, name); err != nil {
		return nil, err
	}
	if err := refuseAttached(b.settings, name, kind, true); err != nil {
		return nil, err
	}
	record := b.stored[name]
	if record != nil {
		if err := record.Kind.Accept(name, kind); err != nil {
			return nil, err
		}
	} else if err := b.service.Store.Limits().CheckNames(name, len(b.stored)+1); err != nil {
		return nil, err
	} else {
		b.stored[strings.Clone(name)] = &store.Record{Kind: kind}
	}
	name = strings.Clone(name) // the caller's may share the memory of a whole line
	b.names[name] = &nameData{
		number: len(b.names), intent: store.NewIntent(name, kind), hourly: record != nil && record.Hourly,
		days: map[period.Day]members{}, hours: map[period.Hour]members{}, tag: members{},
	}
	return b.names[name], nil
}

// offsetOf checks an id and gives its offset. That of a new text id is only kept by enrol,
// so that a row which is then refused leaves no user.
func (b *Batch) offsetOf(user string) (store.Offset, error) {
	if offset, numeric := b.settings.IDs.Number(user); numeric {
		return offset, nil
	}
	if offset, known := b.textOffsets[user]; known {
		return offset, nil
	}
	return b.nextTextOffset(), input.CheckID(user)
}

func (b *Batch) nextTextOffset() store.Offset {
	return store.FirstTextOffset + store.Offset(len(b.textIDs))
}

// enrol keeps the offset of a text id if it is new.
func (b *Batch) enrol(user string, offset store.Offset) {
	if offset == b.nextTextOffset() {
		user = strings.Clone(user)
		b.textIDs, b.textOffsets[user] = append(b.textIDs, user), offset
	}
}

// allUsers is all the users of the batch. Uniting whole sets is quicker than adding each row's user twice.
func (b *Batch) allUsers() members {
	if b.united {
		return b.all
	}
	for _, data := range b.names {
		for _, m := range append(slices.Collect(maps.Values(data.days)), data.tag) {
			for segment, builder := range m {
				b.all.segment(segment).AddAll(builder)
			}
		}
	}
	b.united = true
	return b.all
}
