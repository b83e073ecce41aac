package analysis

import (
	"slices"
	"strings"

	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

func (p *UserPage) id() ui.Field { return p.Field("id", "User id", p.Asked.ID, "") }

// ShownID quotes an id with spaces around it, which a page would hide.
func ShownID(id string) string {
	if strings.TrimSpace(id) == id {
		return id
	}
	return query.Quote(id)
}

// mostCalendars bounds the page of a user with very many events.
const mostCalendars = 50

// splitEvents picks the events that were done last to be drawn. Both lists keep their order.
func splitEvents(events []service.UserEvent) (drawn, others []service.UserEvent) {
	latest := slices.Clone(events)
	slices.SortStableFunc(latest, func(a, b service.UserEvent) int { return slices.Compare(lastDay(b), lastDay(a)) })
	cut := min(len(latest), mostCalendars)
	drawn, others = latest[:cut], latest[cut:]
	byName := func(a, b service.UserEvent) int { return strings.Compare(a.Name, b.Name) }
	slices.SortFunc(drawn, byName)
	slices.SortFunc(others, byName)
	return drawn, others
}

// lastDay is a slice of the event's latest day. It is empty if the event has only missing days.
func lastDay(event service.UserEvent) []period.Day { return event.Days[max(0, len(event.Days)-1):] }

// lastSeen is the latest day of any of a user's events, or nil.
func lastSeen(result *service.UserResult) (last *period.Day) {
	for _, event := range result.Events {
		if n := len(event.Days); n > 0 && (last == nil || event.Days[n-1] > *last) {
			last = &event.Days[n-1]
		}
	}
	return last
}

func tagURL(l layout.Links, tag string) string {
	return l.AudienceURL(service.CountRequest{Query: query.Quote(tag)})
}

func valueURL(l layout.Links, dimension, value string) string {
	return l.AudienceURL(service.CountRequest{Query: query.Quote(dimension) + " = " + query.Quote(value)})
}
