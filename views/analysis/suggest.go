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
