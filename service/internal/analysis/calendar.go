package analysis

import (
	"context"
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/compile"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
)

// CalendarRequest asks on which days a user did an event, or matched a saved audience.
// From and To bound only the Days of the answer, and default to all history.
type CalendarRequest struct {
	Event string `form:"event,omitempty"`
	User  string `form:"user,omitempty"`
	From  string `form:"from,omitempty"`
	To    string `form:"to,omitempty"`
}

// CalendarResult is one user's calendar of one event.
type CalendarResult struct {
	Calendar
	Outcome
}

// Calendar is the days on which a user did something.
type Calendar struct {
	Days []period.Day `json:"days"`
	// Streak is the run of days that ends today, or yesterday while today is unfinished.
	Streak  int `json:"streak"`
	Longest int `json:"longest"`
	// Missing is the days whose data has expired or been lost. Each ends a run.
	Missing []period.Day `json:"missing,omitempty"`
}

// Calendar gives what an application's sign-in screen shows. An event that has not been written yet is empty, with a note.
func (s *Service) Calendar(ctx context.Context, request CalendarRequest) (*CalendarResult, error) {
	if strings.TrimSpace(request.Event) == "" {
		return nil, fault.Invalid("event", "%s is needed: the name of an event", message.Field("event"))
	}
	q, err := s.beginFor(ctx, "user", request.User, Scope{From: request.From, To: request.To}, allHistory)
	if err != nil {
		return nil, err
	}
	of, err := q.Bind(ctx, "event", query.Name{Name: request.Event})
	if err != nil {
		return nil, err
	}
	if !of.Framed() && !of.Unwritten() {
		return nil, fault.Invalid("event", "%s has no days; name an event, or an audience with one in it", of.Expr)
	}
	asked := q.askDays(of, q.KeptDays(of))
	q.startAt(asked.days)
	outcome, err := q.answer(ctx)
	return &CalendarResult{asked.calendar(q.days, q.Today()), outcome}, err
}

// askedDays is whether a user matches a query on each of some days, oldest first.
type askedDays struct {
	days  []period.Day
	found []Number
}

func (q *Question) askDays(of *compile.Query, days []period.Day) askedDays {
	asked := askedDays{days, make([]Number, len(days))}
	q.asked = slices.Grow(q.asked, len(days))
	for i, set := range q.EachDay(of, days) {
		q.ask(&asked.found[i], set)
	}
	if forgotten, found := q.Forgotten(of, period.Calendar()); found {
		q.ask(new(Number), forgotten)
	}
	return asked
}

// startAt has a range over all history begin on the first of some days.
func (q *Question) startAt(days []period.Day) {
	if q.days.From != period.Calendar().From {
		return
	}
	q.days.From = q.days.To
	for _, day := range days {
		q.days.From = min(q.days.From, day)
	}
}

func (a askedDays) calendar(shown period.Range, today period.Day) Calendar {
	calendar := Calendar{Days: []period.Day{}}
	run, last := 0, period.Day(0)
	for i, day := range a.days {
		if a.found[i].State == Missing && shown.Contains(day) {
			calendar.Missing = append(calendar.Missing, day)
		}
		if OrZero(a.found[i].Count) == 0 {
			continue
		}
		if day != last+1 {
			run = 0
		}
		run, last = run+1, day
		if calendar.Longest = max(calendar.Longest, run); shown.Contains(day) {
			calendar.Days = append(calendar.Days, day)
		}
	}
	if last >= today-1 {
		calendar.Streak = run
	}
	return calendar
}
