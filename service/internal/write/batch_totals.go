package write

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"rollcall/service/amount"
	"rollcall/service/fault"
	"rollcall/service/internal/ledger"
	"rollcall/service/internal/store"
	"rollcall/service/period"
)

// TotalsMode says what a batch does to a user's day that has totals already.
type TotalsMode uint8

// The modes.
const (
	// RefuseChanges leaves equal totals alone, and refuses the batch if it would change any.
	RefuseChanges = TotalsMode(ledger.RefuseChanges)
	// AddTotals adds to them, unless the same rows have been imported before.
	AddTotals = TotalsMode(ledger.AddTotals)
	// OverwriteTotals replaces them, with all their properties.
	OverwriteTotals = TotalsMode(ledger.OverwriteTotals)
)

// Keeping says what a batch keeps of each occurrence, beside who had it. An event that counts times already has them
// kept anyway. Of the amounts and properties it keeps those that it has a cell for, or has kept before.
type Keeping struct {
	// Times is implied by any amount.
	Times               bool
	Amounts, Properties []string
	Mode                TotalsMode
}

// Occurrence is one row of a batch.
type Occurrence struct {
	Event, User string
	Day         period.Day
	// Clock is the hour of the day, if Timed.
	Clock int
	Timed bool
	// Amounts and Properties are in the order of the batch's Keeping. nil and "" are empty cells. The batch keeps neither slice.
	Amounts    []*amount.Amount
	Properties []string
	// Fingerprint is a hash of all that the row's source says, by which one file is told from another. 0 takes it from the fields above.
	Fingerprint uint64
}

// Keep says what the batch keeps. It must come before the first row.
func (b *Batch) Keep(k Keeping) error {
	if len(b.names) > 0 {
		return fault.New(fault.InvalidInput, "a batch must be told what it keeps before its first row")
	}
	keeps := store.Keeps{Times: k.Times}.With(store.Keeps{Amounts: k.Amounts, Properties: k.Properties})
	switch {
	case len(keeps.Amounts) < len(k.Amounts):
		return fault.Invalid("amounts", "two amounts have the same name; give each its own")
	case len(keeps.Properties) < len(k.Properties):
		return fault.Invalid("properties", "two properties have the same name; give each its own")
	case k.Mode > OverwriteTotals:
		return fault.New(fault.InvalidInput, "%d is no mode of a batch", int(k.Mode))
	case len(keeps.Amounts) > store.MaxAmounts || len(keeps.Properties) > store.MaxProperties:
		return fault.New(fault.OverLimit, "an event has up to %d amounts and %d properties, and the import has %d and %d",
			store.MaxAmounts, store.MaxProperties, len(keeps.Amounts), len(keeps.Properties))
	}
	if err := CheckKeeps("", keeps); err != nil {
		return err
	}
	b.keeps, b.mode, b.counting = keeps, k.Mode, b.counting || !keeps.IsZero()
	return nil
}

// counts reports whether the rows of an event are kept as occurrences, and not only as who had one.
func (b *Batch) counts(event string) bool {
	return b.counting && b.keepsOccurrences(event)
}

func (b *Batch) keepsOccurrences(event string) bool {
	return !b.keeps.IsZero() || b.stored[event] != nil && !b.stored[event].Keeps.IsZero()
}

// Add adds an occurrence of an event.
func (b *Batch) Add(o Occurrence) error {
	if b.counts(o.Event) && (len(o.Amounts) > len(b.keeps.Amounts) || len(o.Properties) > len(b.keeps.Properties)) {
		return fault.New(fault.InvalidInput, "the row has more amounts or properties than its batch keeps")
	}
	return b.add(&o, nil)
}

// add takes the occurrence's amounts and properties from an arrival, unless that is nil.
func (b *Batch) add(o *Occurrence, from *Arrival) error {
	when := eventTime{period.Hour{Day: o.Day, Clock: o.Clock}, o.Timed}
	if err := when.checkHour(); err != nil {
		return err
	}
	if !b.counts(o.Event) {
		return b.addEvent(o.Event, o.User, when)
	}
	t := b.totals[o.Event]
	if data := b.names[o.Event]; t == nil && data != nil && len(data.days) > 0 {
		return errMixed(o.Event)
	} else if t == nil {
		t = b.newEventTotals(o.Event)
	}
	keeps := t.keeps
	if from != nil {
		keeps = keeps.With(t.stored)
		t.arrange(o, from)
	}
	row, err := t.check(o, keeps, b.service.Store.Limits())
	if err != nil {
		return err
	}
	if err := b.addEvent(o.Event, o.User, when); err != nil {
		return err
	}
	offset, _ := b.offsetOf(o.User) // which addEvent has checked and kept
	b.totals[t.event] = t
	t.add(o, row, offset)
	return nil
}

// eventTotals is the occurrences of one event in a batch.
type eventTotals struct {
	event string
	// keeps is what the batch keeps of the event, and stored what it kept before.
	keeps, stored store.Keeps
	// columns is the order of an occurrence's amounts and properties: the batch's, and then the event's others.
	columns store.Keeps
	days    map[period.Day]*dayTotals
	// combinations has one copy of each. values has those of each property in columns.
	combinations map[ledger.Combination]ledger.Combination
	values       []map[string]bool
	// file adds up the rows' fingerprints, so that it does not depend on their order.
	file  uint64
	cells []ledger.Cell
}

type dayTotals struct {
	segments     map[store.Segment]*ledger.Builder
	combinations map[ledger.Combination]bool
}

func (b *Batch) newEventTotals(event string) *eventTotals {
	t := &eventTotals{
		event: strings.Clone(event), days: map[period.Day]*dayTotals{},
		combinations: map[ledger.Combination]ledger.Combination{},
	}
	if record := b.stored[event]; record != nil {
		t.stored = record.Keeps
	}
	t.columns = b.keeps.With(t.stored)
	t.values = make([]map[string]bool, len(t.columns.Properties))
	among := func(names, stored []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(stored, name) })
	}
	t.keeps = store.Keeps{Times: b.keeps.Times || t.stored.Times, Amounts: among(b.keeps.Amounts, t.stored.Amounts), Properties: among(b.keeps.Properties, t.stored.Properties)}
	return t
}

// arrange gives an occurrence the amounts and properties of an arrival.
func (t *eventTotals) arrange(o *Occurrence, from *Arrival) {
	o.Amounts, o.Properties = make([]*amount.Amount, len(t.columns.Amounts)), make([]string, len(t.columns.Properties))
	for i, name := range t.columns.Amounts {
		if value, has := from.Amounts[name]; has {
			o.Amounts[i] = &value
		}
	}
	for i, name := range t.columns.Properties {
		o.Properties[i] = from.Properties[name]
	}
}

// checkedRow is an occurrence that has passed every limit, with what its event keeps once it is added.
type checkedRow struct {
	combination ledger.Combination
	keeps       store.Keeps
}

// check changes nothing but cells, which it fills. keeps is what the event keeps even if the occurrence has no cells.
func (t *eventTotals) check(o *Occurrence, keeps store.Keeps, limits store.Limits) (checkedRow, error) {
	row := checkedRow{ledger.Combine(t.columns.Properties, o.Properties), keeps}
	if t.cells = t.cells[:0]; t.keeps.Times {
		t.cells = append(t.cells, once)
	}
	for i, value := range o.Amounts {
		if value == nil {
			continue
		}
		if err := value.Check(t.columns.Amounts[i]); err != nil {
			return row, err
		}
		t.cells, row.keeps = append(t.cells, ledger.Cell{Column: t.columns.Amounts[i], Value: *value}), row.keeps.With(store.Keeps{Amounts: t.columns.Amounts[i : i+1]})
	}
	for i, value := range o.Properties {
		if value == "" || t.values[i][value] {
			continue
		}
		if err := checkProperty(t.columns.Properties[i], value); err != nil {
			return row, err
		}
		if len(t.values[i]) == limits.Values {
			return row, fault.InField("properties", fault.New(fault.OverLimit, "the property %q would have more than %d values in one import; "+
				"a property is for groups such as platforms, not for ids, but --max-values can raise the limit", t.columns.Properties[i], limits.Values))
		}
		row.keeps = row.keeps.With(store.Keeps{Properties: t.columns.Properties[i : i+1]})
	}
	if len(row.keeps.Amounts) > len(t.keeps.Amounts) || len(row.keeps.Properties) > len(t.keeps.Properties) {
		if err := store.CheckKeeps(t.event, t.stored.With(row.keeps)); err != nil {
			return row, err
		}
	}
	// The exact limits are checked at the commit. These two counts bound the memory until then, and refuse an id at once.
	if day := t.days[o.Day]; day != nil && !day.combinations[row.combination] {
		if n := len(day.combinations); n == store.MaxPropertyValues || n >= store.MaxCombinations {
			return row, store.CheckCombinations(t.event, o.Day, append(slices.Collect(maps.Keys(day.combinations)), row.combination))
		}
	}
	return row, nil
}

func (t *eventTotals) add(o *Occurrence, row checkedRow, offset store.Offset) {
	combination, known := t.combinations[row.combination]
	if t.keeps = row.keeps; !known {
		combination, t.combinations[row.combination] = row.combination, row.combination
		for i, value := range o.Properties {
			if t.values[i] == nil {
				t.values[i] = map[string]bool{}
			}
			if value != "" {
				t.values[i][strings.Clone(value)] = true
			}
		}
	}
	day := t.days[o.Day]
	if day == nil {
		day = &dayTotals{map[store.Segment]*ledger.Builder{}, map[ledger.Combination]bool{}}
		t.days[o.Day] = day
	}
	segment, position := offset.Split()
	day.combinations[combination] = true
	day.builder(segment).Add(position, combination, t.cells...)
	t.file += t.fingerprint(o, combination)
}

func (d *dayTotals) builder(segment store.Segment) *ledger.Builder {
	if d.segments[segment] == nil {
		d.segments[segment] = new(ledger.Builder)
	}
	return d.segments[segment]
}

// fingerprint always takes in the row's day, which a file of ids does not say.
func (t *eventTotals) fingerprint(o *Occurrence, combination ledger.Combination) uint64 {
	var buffer [256]byte
	text := appendWords(buffer[:0], o.Fingerprint, uint64(o.Day))
	if o.Fingerprint == 0 {
		text = append(append(append(appendWords(text, uint64(o.Clock)), o.User...), 0), combination...)
		for _, cell := range t.cells {
			if high, low := cell.Value.Bits(); cell.Column != ledger.Times {
				text = appendWords(append(text, cell.Column...), uint64(high), low)
			}
		}
	}
	return xxhash.Sum64(text)
}

func appendWords(text []byte, words ...uint64) []byte {
	for _, word := range words {
		text = binary.LittleEndian.AppendUint64(text, word)
	}
	return text
}

// countedEvents is the events whose occurrences are written. One that keeps nothing, and has no cells, stays as it was.
func (b *Batch) countedEvents() map[string]*eventTotals {
	counted := maps.Clone(b.totals)
	maps.DeleteFunc(counted, func(_ string, t *eventTotals) bool { return t.keeps.IsZero() && t.stored.IsZero() })
	return counted
}

// announce tells an intent what the event's occurrences have.
func (t *eventTotals) announce(intent *store.Intent) {
	intent.Keeps, intent.Combinations = t.keeps, map[period.Day][]ledger.Combination{}
	for day, d := range t.days {
		intent.Combinations[day] = slices.Collect(maps.Keys(d.combinations))
	}
}

// checksum tells these totals from any others of the same users and days, so that only they finish an import that was stopped.
func (t *eventTotals) checksum() uint64 {
	amounts, properties := slices.Sorted(slices.Values(t.keeps.Amounts)), slices.Sorted(slices.Values(t.keeps.Properties))
	return xxhash.Sum64(fmt.Appendf(nil, "%d %t %q %q", t.file, t.keeps.Times, amounts, properties))
}

// rowsBySegment gives the rows of a day under the store's offsets, which text has for the batch's text ids. It leaves out
// those that have none. Each sheet is made when it is asked for, so that only a few are in memory at once.
func (d *dayTotals) rowsBySegment(text []store.Offset) map[store.Segment]func() *ledger.Sheet {
	numeric, moved := maps.Clone(d.segments), map[store.Segment]*ledger.Sheet{}
	for segment, builder := range takeText(numeric, text) {
		builder.Sheet().Move(func(position uint32) (*ledger.Sheet, uint32) {
			offset := storeOffset(segment.Offset(position), text)
			if offset == store.Unknown {
				return nil, 0
			}
			to, position := offset.Split()
			if moved[to] == nil && numeric[to] != nil { // an anonymous id has been merged into a numeric one
				moved[to] = numeric[to].Sheet()
			} else if moved[to] == nil {
				moved[to] = new(ledger.Sheet)
			}
			return moved[to], position
		})
	}
	rows := map[store.Segment]func() *ledger.Sheet{}
	for segment, builder := range numeric {
		rows[segment] = builder.Sheet
	}
	for segment, sheet := range moved {
		rows[segment] = ledger.BuilderOf(sheet).Sheet
	}
	return rows
}
