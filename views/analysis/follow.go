package analysis

import (
	"rollcall/internal/dates"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
)

// This file moves the range of a page to where the data is, if that has stopped.

// How many days old the last data may be before a page stops opening on today.
const (
	// quietDays is for a page about a range, in which a shorter silence shows as the outage that it may be.
	quietDays = 6
	// quietDaysOfOneDay is for a page about one day, which would be blank.
	quietDaysOfOneDay = 1
)

// FollowingParam tells a report's form that the page chose the question's dates. It holds the question without them.
const FollowingParam = "following"

// longestWholeHistory is the most periods of ended data that a page shows whole without being asked.
const longestWholeHistory = 90

// ended reports whether the data stopped so long ago that the last week shows nothing.
func (q Question) ended(days *period.Range) bool { return q.silent(days, quietDays) }

func (q Question) silent(days *period.Range, quiet period.Day) bool {
	return days != nil && days.To < q.today()-quiet
}

// followData fits a question's range to the events of the query text and of the filter, and sets q.History.
// If every event that the range applies to has stopped, and no last day was typed, the range ends where the data does.
// If no first day was typed either, it takes in all the data, provided that is at most so many periods.
// With 0 periods the page is about one day, and follows data that stopped before yesterday.
func (q *Question) followData(scope *service.Scope, text string, unit period.Unit, periods int) {
	if periods == 0 {
		q.followAfter(quietDaysOfOneDay, scope, text, unit, periods)
	} else {
		q.followAfter(quietDays, scope, text, unit, periods)
	}
}

// followDay is followData for an analysis that counts one day unless it is given a first. It shows a short history
// that ended long ago whole, and otherwise the last day of data that stopped before yesterday.
func (q *Question) followDay(scope *service.Scope, text string) {
	typed := *scope
	if q.followData(scope, text, period.Daily, longestWholeHistory); scope.From == "" {
		*scope = typed
		q.followData(scope, text, period.Daily, 0)
	}
}

// followAfter is followData for data that has been silent for more than so many days.
func (q *Question) followAfter(quiet period.Day, scope *service.Scope, text string, unit period.Unit, periods int) {
	events := eventDaysOf(q.Names, text, scope.Where)
	if q.History = events.done; events.done == nil {
		q.History = events.all
		return
	}
	if scope.To != "" || !q.silent(events.all, quiet) {
		return
	}
	days := events.done
	if scope.From == "" {
		if days.From > unit.Add(days.To, -periods) {
			scope.From = days.From.String()
		}
	} else if from, err := period.Parse(scope.From, q.today()); err != nil || from.From > days.To {
		return
	}
	scope.To = days.To.String()
	q.Notice = message.New("The data ends on %s, so the range ends there too.", dates.Day(days.To))
	if periods == 0 && scope.From == "" {
		scope.From, q.Notice = scope.To, message.New("The data ends on %s, so that is the day shown.", dates.Day(days.To))
	}
}

// followDayOrMonth is followDay, except that a question that the page itself chose takes in the last 30 days,
// since today alone is nearly empty each morning.
func (q *Question) followDayOrMonth(scope *service.Scope, text string, suggested bool) {
	days := eventDaysOf(q.Names, text, scope.Where).all
	if suggested && scope.From == "" && scope.To == "" && days != nil && !q.ended(days) {
		scope.From, q.Typed.From = "today-29d", "today-29d" // as though it had been typed
	}
	q.followDay(scope, text)
}
