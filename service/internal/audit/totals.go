package audit

import (
	"context"
	"maps"
	"slices"

	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/table"
)

const (
	// notedTotalsBytes is the least that an event's times, amounts and properties must take to be worth advice.
	notedTotalsBytes = 1_000_000
	// manyValues is where a property stops being a few groups.
	manyValues = 100
)

// property is one of an event's, with the number of its values on the days that are kept.
type property struct {
	name   string
	values int
}

// heavyTotals lists the places of the events whose times, amounts and properties take a quarter of Rollcall's memory or more.
func heavyTotals(groups []KeyGroup) (places []int) {
	var own int64
	for _, g := range groups {
		if g.Own {
			own += g.Bytes
		}
	}
	for i, g := range groups {
		if g.Kind != "" && g.TotalsBytes >= max(notedTotalsBytes, own/4) {
			places = append(places, i)
		}
	}
	return places
}

// findWidestProperties fills in what totalsNotes needs.
func (s *Service) findWidestProperties(ctx context.Context, groups []KeyGroup) error {
	for _, at := range heavyTotals(groups) {
		g := &groups[at]
		records, err := s.Store.Lookup(ctx, g.Name)
		if err != nil {
			return err
		}
		if records[0] == nil { // deleted since the scan
			continue
		}
		values, err := s.Store.PropertyValues(ctx, records[0], period.Calendar())
		if err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			if len(values[name]) > g.widest.values {
				g.widest = property{name, len(values[name])}
			}
		}
	}
	return nil
}

// totalsNotes advises on the events whose times, amounts and properties take much of the memory. It names no key.
func totalsNotes(groups []KeyGroup) (notes []message.Message) {
	for _, at := range heavyTotals(groups) {
		g := groups[at]
		var wide message.Message
		if g.widest.values > manyValues {
			wide = message.New("Its property %s has %s. Each day stores every combination of values that it has, so send that property in fewer groups, or leave it out.",
				query.Quote(g.widest.name), message.Count(g.widest.values, "value"))
		}
		notes = append(notes, message.Paragraph(message.New("The times, amounts and properties of %s take %s of its %s. They expire with their days, so a shorter lifetime frees them.",
			query.Quote(g.Name), table.Bytes(g.TotalsBytes).String(), table.Bytes(g.Bytes).String()), wide))
	}
	return notes
}
