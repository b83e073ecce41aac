package analysis

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"rollcall/internal/dates"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

func (p *UserPage) id() ui.Field {
	return p.Field("id", message.New("User id"), p.Asked.ID, message.Message{})
}

// ShownID quotes an id with spaces around it, which a page would hide.
func ShownID(id string) string {
	if strings.TrimSpace(id) == id {
		return id
	}
	return query.Quote(id)
}

func (p *UserPage) containing() ui.Field {
	return p.Field("containing", message.New("Names containing"), p.Asked.Containing, message.Sense("name", "any"))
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

// seenWords says when a user was seen in all the history that is kept.
func seenWords(result *service.UserResult, narrowed bool) message.Message {
	id, first, last := ui.Strong(message.Text(ShownID(result.ID))), result.FirstSeen, result.LastSeen
	switch {
	case last == nil && narrowed:
		return message.New("User %s has no events among the names that were looked at.", id)
	case last == nil:
		return message.New("User %s has no stored events.", id)
	case narrowed:
		return message.New("Among the names that were looked at, user %s was first seen on %s and last seen on %s.", id, dates.Day(*first), ui.Strong(dates.Day(*last)))
	case *first == *last:
		return message.New("User %s was first and last seen on %s.", id, ui.Strong(dates.Day(*last)))
	default:
		return message.New("User %s was first seen on %s and last seen on %s.", id, dates.Day(*first), ui.Strong(dates.Day(*last)))
	}
}

// seenInRangeWords says when a user was last seen in the range, if that leaves out the last time of all.
func seenInRangeWords(result *service.UserResult) message.Message {
	switch within, last := lastInRange(result), result.LastSeen; {
	case last != nil && within == nil:
		return message.New("They have no events in this range.")
	case last != nil && *within != *last:
		return message.New("Their last event in this range was on %s.", dates.Day(*within))
	default:
		return message.Message{}
	}
}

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
