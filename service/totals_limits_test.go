package service_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/fault"
)

// importEvents imports what Record would take, on the first of twoDays, with these columns.
func (f *fixture) importEvents(keeping service.Keeping, events []service.Event) error {
	batch, err := f.NewBatch(f.t.Context())
	f.must(err)
	if err := batch.Keep(keeping); err != nil {
		return err
	}
	for _, e := range events {
		row := service.Occurrence{Event: e.Event, User: string(e.User), Day: twoDays[0]}
		for _, name := range keeping.Amounts {
			row.Amounts = append(row.Amounts, new((*e.Amounts)[name]))
		}
		for _, name := range keeping.Properties {
			row.Properties = append(row.Properties, (*e.Properties)[name])
		}
		if err := batch.Add(row); err != nil {
			return err
		}
	}
	return batch.Commit(f.t.Context(), nil)
}

// Each limit is reached by one write and passed by the next, which also has a new user and another event.
func TestAWritePastALimitOfTotalsNamesTheCulpritAndWritesNothing(t *testing.T) {
	t.Parallel()
	server, stores := redistest.Single(t), 0
	for name, c := range map[string]struct {
		limit int
		// fill gives the nth occurrence its cells.
		fill    func(n int, amounts service.Amounts, properties service.Properties)
		culprit string
	}{
		"amounts":    {10, func(n int, a service.Amounts, _ service.Properties) { a[fmt.Sprint("fee", n)] = amount.Whole(1) }, "fee10"},
		"properties": {10, func(n int, _ service.Amounts, p service.Properties) { p[fmt.Sprint("note", n)] = "x" }, "note10"},
		"values": {1000, func(n int, _ service.Amounts, p service.Properties) {
			p["order_id"], p["platform"] = fmt.Sprint(n), "ios"
		}, "order_id"},
		"combinations": {5000, func(n int, _ service.Amounts, p service.Properties) {
			p["colour"], p["shop"] = fmt.Sprint(n%10), fmt.Sprint(n/10)
		}, "shop"},
		"digits": {1, func(n int, a service.Amounts, _ service.Properties) {
			a["refund"] = amount.Millionths(int64(1 - n)).Minus(amount.Whole(1e15))
		}, "refund"},
	} {
		for _, way := range []string{"live", "imported"} {
			t.Run(name+" "+way, func(t *testing.T) {
				stores++
				f := newFixtureOn(t, server, fmt.Sprint("store", stores))
				write := func(user service.UserID, from, to int, names ...string) error {
					var events []service.Event
					amounts, properties := service.Amounts{}, service.Properties{}
					for n := from; n < to; n++ {
						for _, name := range names {
							e := service.Event{Event: name, User: user, Time: "2026-12-22", Amounts: &service.Amounts{}, Properties: &service.Properties{}}
							c.fill(n, *e.Amounts, *e.Properties)
							c.fill(n, amounts, properties)
							events = append(events, e)
						}
					}
					if way == "live" {
						_, err := f.Record(t.Context(), events...)
						return err
					}
					return f.importEvents(service.Keeping{
						Amounts: slices.Sorted(maps.Keys(amounts)), Properties: slices.Sorted(maps.Keys(properties)), Mode: service.AddTotals,
					}, events)
				}
				f.must(write("1", 0, c.limit, "pay"))
				before := f.readKeys()
				f.expectFault(write("2", c.limit, c.limit+1, "visit", "pay"), fault.OverLimit, c.culprit)
				if changed := f.readKeys().changedSince(before).names(); len(changed) > 0 {
					t.Errorf("the refused write changed %q", changed)
				}
				f.must(write("2", 0, 1, "pay"))
				f.expect("pay[2026-12-22]", "2 complete")
			})
		}
	}
}
