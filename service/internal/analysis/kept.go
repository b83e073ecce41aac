package analysis

import (
	"context"
	"slices"

	"rollcall/service/internal/store"
	"rollcall/service/period"
)

// Kept is how far the stored days of an event have its times, or one of its amounts or properties.
type Kept struct {
	// Amount or Property is its name. Both are empty for times.
	Amount, Property string
	// Since is the first stored day with any of it, or nil if none has been written with it.
	Since *period.Day
	// Gaps counts the days from then on that were written without it, wholly or in part.
	Gaps int
	// Values is those of a property, sorted.
	Values []string
}

// Kept lists what an event keeps. Times that are no longer counted are listed while a stored day has some.
func (p Pages) Kept(ctx context.Context, event string) ([]Kept, error) {
	q, err := p.service.Begin(ctx, Scope{})
	if err != nil {
		return nil, err
	}
	records, err := q.View.Describe(ctx, event)
	if err != nil || len(records) == 0 {
		return nil, err
	}
	record, now := records[0], p.service.Now().Unix()
	values, err := p.service.Store.PropertyValues(ctx, record, period.Calendar())
	if err != nil {
		return nil, err
	}
	var list []Kept
	if times := (Kept{}).over(record, store.Keeps{Times: true}, now); record.Keeps.Times || times.Since != nil {
		list = append(list, times)
	}
	for _, name := range slices.Sorted(slices.Values(record.Keeps.Amounts)) {
		list = append(list, Kept{Amount: name}.over(record, store.Keeps{Amounts: []string{name}}, now))
	}
	for _, name := range slices.Sorted(slices.Values(record.Keeps.Properties)) {
		list = append(list, Kept{Property: name, Values: values[name]}.over(record, store.Keeps{Properties: []string{name}}, now))
	}
	return list, nil
}

// over fills in Since and Gaps.
func (k Kept) over(record *store.Record, which store.Keeps, now int64) Kept {
	bits := record.Bits(which)
	for _, day := range record.Days {
		if !day.Held(now) {
			continue
		}
		if k.Since == nil && day.Coverage.Some.Has(bits) {
			k.Since = &day.Day
		}
		if k.Since != nil && !day.Coverage.Every.Has(bits) {
			k.Gaps++
		}
	}
	return k
}
