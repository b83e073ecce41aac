package analysis

import (
	"math"
	"slices"
	"strconv"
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

func (p *UserPage) containing() ui.Field {
	return p.Field("containing", "Names containing", p.Asked.Containing, "any")
}

// These bound the page in a store with very many names.
const (
	usualNames    = "500" // looked at, unless the URL asks for more
	mostCalendars = 50
	mostListed    = 100 // other events, tags and dimensions
)

// narrowed reports whether some names were not looked at.
func (p *UserPage) narrowed() bool {
	return strings.TrimSpace(p.Asked.Containing) != "" || p.Result != nil && p.Result.Skipped > 0
}

// everyNameURL is the URL of the same question with no name skipped.
func (p *UserPage) everyNameURL() string {
	request := p.Asked
	request.Most = strconv.Itoa(math.MaxInt32)
	return p.To(p.path(), service.Params(request))
}

// csv downloads what every name holds of the user.
func (p *UserPage) csv() string {
	request := p.Asked
	request.Most = ""
	return p.CSVURL(p.view.Name, &request)
}

// splitEvents picks the events that were done last to be drawn, and the next to be listed. Both lists are in the order of their names.
func splitEvents(events []service.UserEvent) (drawn, others []service.UserEvent) {
	latest := slices.Clone(events)
	slices.SortStableFunc(latest, func(a, b service.UserEvent) int { return slices.Compare(lastDay(b), lastDay(a)) })
	cut := min(len(latest), mostCalendars)
	drawn, others = latest[:cut], firstFew(latest[cut:], mostListed)
	byName := func(a, b service.UserEvent) int { return strings.Compare(a.Name, b.Name) }
	slices.SortFunc(drawn, byName)
	slices.SortFunc(others, byName)
	return drawn, others
}

// lastDay is a slice of the event's latest day. It is empty if the event has only missing days.
func lastDay(event service.UserEvent) []period.Day { return event.Days[max(0, len(event.Days)-1):] }

// lastInRange is the latest day of a user's events in the range that was asked about, or nil.
func lastInRange(result *service.UserResult) (last *period.Day) {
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
