package write

import (
	"rollcall/service/amount"
	"rollcall/service/internal/ledger"
	"rollcall/service/internal/sample"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// sampleRowBytes is about what a row takes while it waits to be written.
const sampleRowBytes = 24

func sampleProperties(language message.Translator) []string {
	return []string{sample.Platform.In(language), sample.Version.In(language)}
}

func sampleCombination(client sample.Client, language message.Translator) ledger.Combination {
	return ledger.Combine(sampleProperties(language), []string{client.Platform(), client.Version()})
}

// planSampleTotals adds to the intents of sign-ins and orders what they keep.
func planSampleTotals(planned intents, product *sample.Product, language message.Translator) {
	signin, order := planned[sample.Events[sample.Signin].In(language)], planned[sample.Events[sample.Order].In(language)]
	signin.Keeps = store.Keeps{Properties: sampleProperties(language)}
	order.Keeps = signin.Keeps.With(store.Keeps{Amounts: []string{sample.Revenue.In(language)}})
	for day := range signin.Days {
		for _, client := range product.Clients(day) {
			combination := sampleCombination(client, language)
			signin.AddCombination(day, combination)
			order.AddCombination(day, combination)
		}
	}
}

// addTotals adds those of a day's sign-ins and orders, whose sets must have been added.
func (w *sampleWriter) addTotals(users *sample.Segment, day *sample.Day) {
	combinations := map[sample.Client]ledger.Combination{}
	combination := func(client sample.Client) ledger.Combination {
		c, known := combinations[client]
		if !known {
			c = sampleCombination(client, w.language)
			combinations[client] = c
		}
		return c
	}
	var visits, orders ledger.Sheet
	for o := range users.Visits(day) {
		visits.Add(o.Position, combination(o.Client))
	}
	revenue := sample.Revenue.In(w.language)
	for o := range users.Orders(day) {
		orders.Add(o.Position, combination(o.Client), once, ledger.Cell{Column: revenue, Value: amount.Millionths(10_000 * o.Cents)})
	}
	add := func(event sample.Event, rows *ledger.Sheet) {
		w.change(&store.Change{Set: w.record(sample.Events[event]).Day(day.Day).Totals(), Add: day.Events[event], Rows: rows})
		w.bytes += sampleRowBytes * rows.Len()
	}
	add(sample.Signin, &visits)
	add(sample.Order, &orders)
}
