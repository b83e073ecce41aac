package store

import (
	"context"
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/conn"
	"rollcall/service/internal/ledger"
)

// Keeps says what is kept of an event's occurrences, beside who had one.
type Keeps = ledger.Keeps

// MaxAmounts and MaxProperties are the most that one event keeps. They are part of the format, through Kept.
const (
	MaxAmounts    = 10
	MaxProperties = 10
)

// The fields of a record that say what its event keeps. The two lists have a name on each line, and only grow.
const (
	fieldTimes      = "times"
	fieldAmounts    = "amounts"
	fieldProperties = "properties"
)

func (h hash) keeps() Keeps {
	lines := func(field string) []string {
		return strings.FieldsFunc(h[field], func(r rune) bool { return r == '\n' })
	}
	return Keeps{Times: h[fieldTimes] == "1"}.With(Keeps{Amounts: lines(fieldAmounts), Properties: lines(fieldProperties)})
}

// CheckKeeps refuses more amounts or properties than an event may keep, and names the first that is too many.
func CheckKeeps(event string, keeps Keeps) error {
	switch {
	case len(keeps.Amounts) > MaxAmounts:
		return fault.InField("amounts", fault.New(fault.OverLimit, "%q would be one amount more than the %d that %q may have; "+
			"use one that it has, or another event", keeps.Amounts[MaxAmounts], MaxAmounts, event))
	case len(keeps.Properties) > MaxProperties:
		return fault.InField("properties", fault.New(fault.OverLimit, "%q would be one property more than the %d that %q may have; "+
			"send only those that you will filter or split by", keeps.Properties[MaxProperties], MaxProperties, event))
	}
	return nil
}

// Kept is Keeps as bits, by the places of the names in an event's record.
type Kept uint32

const (
	// keptRows says that occurrences were written to the day's totals, even if with nothing else.
	keptRows Kept = 1 << iota
	keptTimes
	firstAmount
	firstProperty = firstAmount << MaxAmounts
)

// Has reports whether k has all of other.
func (k Kept) Has(other Kept) bool { return k&other == other }

// Bits returns the bits of some of what the event keeps.
func (r *Record) Bits(some Keeps) Kept {
	kept := keptRows
	if some.Times {
		kept |= keptTimes
	}
	for i, name := range r.Keeps.Amounts {
		if slices.Contains(some.Amounts, name) {
			kept |= firstAmount << i
		}
	}
	for i, name := range r.Keeps.Properties {
		if slices.Contains(some.Properties, name) {
			kept |= firstProperty << i
		}
	}
	return kept
}

// KeepsOf is the reverse of Bits.
func (r *Record) KeepsOf(kept Kept) Keeps {
	keeps := Keeps{Times: kept.Has(keptTimes)}
	for i, name := range r.Keeps.Amounts {
		if kept.Has(firstAmount << i) {
			keeps.Amounts = append(keeps.Amounts, name)
		}
	}
	for i, name := range r.Keeps.Properties {
		if kept.Has(firstProperty << i) {
			keeps.Properties = append(keeps.Properties, name)
		}
	}
	return keeps
}

// Coverage says what some of the writes to a day have kept, and what every one has.
type Coverage struct{ Some, Every Kept }

// Effect is what an import does to a day's totals, as far as that bears on its coverage. The effects add up.
type Effect uint8

// The effects.
const (
	// Unchanged days have all the import's totals already, so they lose no coverage by it.
	Unchanged Effect = 1 << iota
	// Covered days have no users but the import's, so they end whole in all that it keeps.
	Covered
	// Replaced days are Covered, and end with nothing else.
	Replaced
)

// setKeeps adds to the record what the intent keeps, and reports whether that changes it.
func (d *draft) setKeeps(r *Record) bool {
	if d.Keeps.IsZero() {
		return false
	}
	keeps, before := r.Keeps.With(d.Keeps), len(d.changes)
	if keeps.Times {
		d.set(fieldTimes, "1")
	}
	d.set(fieldAmounts, strings.Join(keeps.Amounts, "\n"))
	d.set(fieldProperties, strings.Join(keeps.Properties, "\n"))
	return len(d.changes) > before
}

// coverage is that of a day after the intent's write. fresh says that the write is its first.
func (d *draft) coverage(r *Record, old Coverage, effect Effect, fresh bool) Coverage {
	var kept Kept
	if d.Stage == LiveWrite && !r.Keeps.IsZero() {
		kept = r.Bits(r.Keeps)
	} else if d.Stage != LiveWrite && d.Combinations != nil {
		kept = r.Bits(d.Keeps)
	}
	switch ends := d.Stage == LoadEnds; {
	case fresh, ends && effect&Replaced != 0:
		return Coverage{kept, kept}
	case ends && effect&Covered != 0:
		return Coverage{old.Some | kept, old.Every | kept}
	case ends, effect&Unchanged != 0:
		return old
	}
	return Coverage{old.Some | kept, old.Every & kept}
}

// StopTimes has an event no longer count times. What it has counted stays.
func (s *Store) StopTimes(ctx context.Context, record *Record) error {
	if len(record.Keeps.Amounts) > 0 {
		return fault.Invalid("times", "%q has the amount %q, and an event with amounts always counts times", record.Name, record.Keeps.Amounts[0])
	}
	return s.amendEvenIfFull(conn.OnMaster(ctx), record, []any{fieldTimes, "1", "0"})
}
