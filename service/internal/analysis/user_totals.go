package analysis

import (
	"context"
	"slices"

	"rollcall/service/internal/compile"
	"rollcall/service/internal/store"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/table"
)

// askTotals asks for the user's times and sums of an event, if any of some days lie in the range. Without
// dates they run from the first of those to the last. It returns what puts the answer into the event.
func (q *Question) askTotals(ctx context.Context, event *store.Record, days []period.Day) (func(*UserEvent), error) {
	amounts := slices.Sorted(slices.Values(event.Keeps.Amounts))
	if event.Keeps.Times {
		amounts = append(amounts, "")
	}
	from, _ := slices.BinarySearch(days, q.days.From)
	to, _ := slices.BinarySearch(days, q.days.To+1)
	if from == to {
		return func(*UserEvent) {}, nil
	}
	// A typed range may reach days that are gone, and so are not among those.
	over := q.days
	if over.From == period.Calendar().From {
		over.From = days[from]
	}
	if !q.dates.given {
		over.To = days[to-1]
	}
	totals := make([]Number, len(amounts))
	for i, name := range amounts {
		m, err := q.Compiler.BindMetric(ctx, "id", query.Measure{X: query.Name{Name: event.Name}, Amount: name})
		if err != nil {
			return nil, err
		}
		q.askValue(&totals[i], m, compile.Days(over), nil)
	}
	return func(into *UserEvent) {
		for i, name := range amounts {
			if total := (UserTotal{name, totals[i].Value, totals[i].State}); name == "" {
				into.Times = &total
			} else {
				into.Sums = append(into.Sums, total)
			}
		}
	}, nil
}

// addTotals adds a row to a user's table for each total of an event. The kind says so if one is not complete.
func (e UserEvent) addTotals(t *table.Table) {
	totals := e.Sums
	if e.Times != nil {
		totals = append([]UserTotal{*e.Times}, totals...)
	}
	for _, total := range totals {
		kind := message.Sense("kind of row", "total")
		if total.State != Complete {
			kind = message.Sense("kind of row", "total (%s)", total.State.Words())
		}
		name := query.Measure{X: query.Name{Name: e.Name}, Amount: total.Amount}
		t.Add(table.Text(name.String()), table.Words(kind), table.Cell{}, table.Cell{}, table.Cell{}, total.Value.Cell())
	}
}
