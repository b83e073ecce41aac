package analysis

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
	view "rollcall/views/analysis"
	"rollcall/views/ui"
)

var (
	signInLike = regexp.MustCompile(`(?i)^((sign|log|check)[-_ ]?(in|on)|sign|act|active|dau|登录|登陆|签到|活跃)$`)
	signUpLike = regexp.MustCompile(`(?i)^(reg|register|registration|sign[-_ ]?up|install|注册)$`)
)

// quietDays is how long an event may be silent before pages stop opening on
// today. A shorter silence may be an outage, which should be seen.
const quietDays = 7

// mainEvent picks the event that best stands for being active.
func mainEvent(events view.Names) service.Name {
	if event, ok := eventLike(events, signInLike); ok {
		return event
	}
	return longestKept(events)
}

func longestKept(events view.Names) service.Name {
	return slices.MaxFunc(events, func(a, b service.Name) int { return a.Days - b.Days })
}

func eventLike(events view.Names, pattern *regexp.Regexp) (service.Name, bool) {
	like := slices.DeleteFunc(slices.Clone(events), func(n service.Name) bool { return n.Days == 0 || !pattern.MatchString(n.Name) })
	if len(like) == 0 {
		return service.Name{}, false
	}
	return longestKept(like), true
}

// history spans the days of the events that a query names. It is nil if there are none.
func history(text string, names view.Names) (days *period.Range) {
	x, err := query.Parse(text)
	if err != nil {
		return nil // the analysis reports the mistake
	}
	query.Walk(x, func(x query.Expr) bool {
		name, isName := x.(query.Name)
		family, isFamily := x.(query.Family)
		for _, event := range names {
			named := isName && event.Name == name.Name || isFamily && strings.HasPrefix(event.Name, family.Prefix)
			if named && event.First != nil && event.Last != nil {
				if days == nil {
					days = &period.Range{From: *event.First, To: *event.Last}
				}
				days.From, days.To = min(days.From, *event.First), max(days.To, *event.Last)
			}
		}
		return true
	})
	return days
}

// ended reports whether the data stopped so long ago that a range up to today would show nothing.
func ended(q view.Question, days *period.Range) bool {
	return days != nil && days.To < period.DayOf(q.Now)-quietDays
}

// followData finds the history of a query, and ends an open range where data that has
// ended does. A blank range takes in all of that data, if it is at most that many periods.
func followData(q *view.Question, scope *service.Scope, text string, unit period.Unit, periods int) {
	days := history(text, q.Names)
	q.History = days
	if scope.To != "" || !ended(*q, days) {
		return
	}
	if scope.From == "" {
		if days.From > unit.Add(days.To, -periods) {
			scope.From = days.From.String()
		}
	} else if from, err := period.Parse(scope.From, period.DayOf(q.Now)); err != nil || from.From > days.To {
		return
	}
	scope.To = days.To.String()
	q.Notice = fmt.Sprintf("The data ends on %s, so the range ends there too.", ui.Day(days.To))
}
