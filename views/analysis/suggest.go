package analysis

import (
	"slices"
	"strings"

	"rollcall/internal/likely"
	"rollcall/service"
	"rollcall/service/query"
)

// mainQuery is the query of the store's main event. The store must have an event.
func (q Question) mainQuery() string {
	return query.Quote(likely.MainEvent(q.Names.Of(service.EventKind)).Name)
}

// withoutBlanks drops the values of a repeated parameter that were left empty.
func withoutBlanks(values []string) []string {
	return slices.DeleteFunc(values, func(text string) bool { return strings.TrimSpace(text) == "" })
}

// mainTotal is the sum that best stands for revenue, or else a count of times. It reports false if no event keeps either.
func (q Question) mainTotal() (query.Measure, bool) {
	event, amount, ok := likely.MainTotal(q.Names.Of(service.EventKind))
	return query.Measure{X: query.Name{Name: event.Name}, Amount: amount}, ok
}

// mayHideTotals reports whether an event that the page does not know may keep an amount, so that its menu is worth searching.
func (q Question) mayHideTotals() bool { return slices.Contains(q.Shortened, service.EventKind) }

// mainMetric is mainTotal, or else the users of the main event. The store must have an event.
func (q Question) mainMetric() string {
	if total, ok := q.mainTotal(); ok {
		return total.String()
	}
	return query.Users{X: query.Name{Name: likely.MainEvent(q.Names.Of(service.EventKind)).Name}}.String()
}
