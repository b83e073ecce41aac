package analysis

import (
	"regexp"
	"slices"
	"strings"

	"rollcall/service"
	"rollcall/service/query"
)

var (
	signInLike = regexp.MustCompile(`(?i)^((sign|log|check)[-_ ]?(in|on)|sign|act|active|dau|登录|登陆|签到|活跃)$`)
	signUpLike = regexp.MustCompile(`(?i)^(reg|register|registration|sign[-_ ]?up|install|注册)$`)
)

// mainEvent picks the event that best stands for being active.
func mainEvent(events Names) service.Name {
	if event, ok := eventLike(events, signInLike); ok {
		return event
	}
	return longestKept(events)
}

func longestKept(events Names) service.Name {
	return slices.MaxFunc(events, func(a, b service.Name) int { return a.Days - b.Days })
}

func eventLike(events Names, pattern *regexp.Regexp) (service.Name, bool) {
	like := slices.DeleteFunc(slices.Clone(events), func(n service.Name) bool { return n.Days == 0 || !pattern.MatchString(n.Name) })
	if len(like) == 0 {
		return service.Name{}, false
	}
	return longestKept(like), true
}

// mainQuery is the query of the store's main event. The store must have an event.
func (q Question) mainQuery() string {
	return query.Quote(mainEvent(q.Names.Of(service.EventKind)).Name)
}

// withoutBlanks drops the values of a repeated parameter that were left empty.
func withoutBlanks(values []string) []string {
	return slices.DeleteFunc(values, func(text string) bool { return strings.TrimSpace(text) == "" })
}

// moneyLike matches the amounts from which pages make their first questions.
var moneyLike = regexp.MustCompile(`(?i)^(revenue|amount|price|total|value|gmv|dollars|金额|收入)$`)

// mainTotal is the sum that best stands for revenue, or else a count of times. It reports false if no event keeps either.
func (q Question) mainTotal() (query.Measure, bool) {
	events := slices.DeleteFunc(q.Names.Of(service.EventKind), func(event service.Name) bool { return !event.Times })
	if len(events) == 0 {
		return query.Measure{}, false
	}
	if summed := slices.DeleteFunc(slices.Clone(events), func(event service.Name) bool { return event.Amounts == nil }); len(summed) > 0 {
		events = summed
	}
	event, ok := eventLike(events, purchaseLike)
	if !ok {
		event = longestKept(events)
	}
	total := query.Measure{X: query.Name{Name: event.Name}}
	if amounts := event.Amounts.All(); len(amounts) > 0 {
		total.Amount = amounts[max(0, slices.IndexFunc(amounts, moneyLike.MatchString))]
	}
	return total, true
}

// mayHideTotals reports whether an event that the page does not know may keep an amount, so that its menu is worth searching.
func (q Question) mayHideTotals() bool { return slices.Contains(q.Shortened, service.EventKind) }

// mainMetric is mainTotal, or else the users of the main event. The store must have an event.
func (q Question) mainMetric() string {
	if total, ok := q.mainTotal(); ok {
		return total.String()
	}
	return query.Users{X: query.Name{Name: mainEvent(q.Names.Of(service.EventKind)).Name}}.String()
}
