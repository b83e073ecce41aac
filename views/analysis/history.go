package analysis

import (
	"fmt"
	"strings"

	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/views/ui"
)

// quietDays is how long an event may be silent before pages stop opening on
// today. A shorter silence may be an outage, which should be seen.
const quietDays = 7

// longestWholeHistory is the most periods of ended data that a page shows whole without being asked.
const longestWholeHistory = 90

// history spans the days of the events that a query names. It is nil if there are none.
func history(text string, names Names) (days *period.Range) {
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
func (q Question) ended(days *period.Range) bool {
	return days != nil && days.To < period.DayOf(q.Now)-quietDays
}

// followData fits a question's range to the events that the query text names, and sets q.History.
// If their data stopped long ago and no last day was typed, the range ends where the data does.
// If no first day was typed either, it takes in all the data, provided that is at most so many periods.
func (q *Question) followData(scope *service.Scope, text string, unit period.Unit, periods int) {
	days := history(text, q.Names)
	q.History = days
	if scope.To != "" || !q.ended(days) {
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

// openOnLast30Days sets the range as though it had been typed.
func (q *Question) openOnLast30Days(scope *service.Scope) {
	scope.From, q.Typed.From = "today-29d", "today-29d"
}
