package model_test

import (
	"maps"
	"math"
	"slices"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/model"
	"rollcall/service/period"
	"rollcall/service/query"
)

func init() {
	analyses = append(analyses, (*world).checkUser, (*world).checkCalendar, (*world).checkContains)
}

// someone draws a user of the model, who may never have been written, and an id that stands for them.
func (w *world) someone(t *rapid.T) (user, id string) {
	users := append(w.users(t), "nobody", "12345678")
	user = users[len(users)-1-evenly(t, "someone", len(users))]
	return user, membersOf(user)[len(membersOf(user))-1]
}

func (w *world) known(user string) bool {
	return w.Count(func(other string) bool { return other == user }) > 0
}

// calendar goes through every day on which anything can have been written.
func (w *world) calendar(event, user string) service.Calendar {
	var calendar service.Calendar
	did, run := w.Mean(query.Name{Name: event}), 0
	for day := period.DayOf(w.start) - 50; day <= w.Today(); day++ {
		if run++; did.Holds(user, model.Days(period.Daily.Of(day))) {
			calendar.Days, calendar.Longest = append(calendar.Days, day), max(calendar.Longest, run)
		} else {
			run = 0
		}
	}
	calendar.Streak = w.Streak(did, user, model.Days(period.Daily.Of(w.Today())), math.MaxInt)
	return calendar
}

func compareCalendar(t *rapid.T, what string, got, want service.Calendar) {
	t.Helper()
	if !slices.Equal(got.Days, want.Days) || got.Streak != want.Streak || got.Longest != want.Longest {
		t.Fatalf("%s is %+v, want %+v", what, got, want)
	}
}

func (w *world) checkUser(t *rapid.T) {
	user, id := w.someone(t)
	got, err := w.service.User(t.Context(), service.UserRequest{ID: id})
	if !w.known(user) {
		if err == nil || fault.From(err).Code != fault.NotFound {
			t.Fatalf("%s was never written, and gave the error %v", id, err)
		}
		return
	}
	must(t, err)
	calendars := map[string]service.Calendar{}
	for _, event := range got.Events {
		calendars[event.Name] = event.Calendar
		w.compareUserTotals(t, user, event, got.Outcome)
	}
	var seen []period.Day
	for _, event := range events {
		want := w.calendar(event, user)
		compareCalendar(t, event+" of "+id, calendars[event], want)
		seen = append(seen, want.Days...)
	}
	if (got.LastSeen == nil) != (len(seen) == 0) || len(seen) > 0 && (*got.FirstSeen != slices.Min(seen) || *got.LastSeen != slices.Max(seen)) {
		t.Fatalf("%s was seen from %s to %s, and has the days %v", id, show(got.FirstSeen), show(got.LastSeen), seen)
	}
	held := slices.DeleteFunc(slices.Sorted(slices.Values(tags)), func(tag string) bool {
		return !w.Mean(query.Name{Name: tag}).Holds(user, model.Frame{})
	})
	values := map[string]string{"city": w.Value("city", user), "plan": w.Value("plan", user)}
	maps.DeleteFunc(values, func(_, value string) bool { return value == "" })
	if !slices.Equal(got.Tags, held) || !maps.Equal(got.Dimensions, values) {
		t.Fatalf("%s has %v and %v, want %v and %v", id, got.Tags, got.Dimensions, held, values)
	}
}

func (w *world) compareUserTotals(t *rapid.T, user string, got service.UserEvent, asked service.Outcome) {
	keeps, totals := w.Keeps(got.Name), got.Sums
	compareLength(t, "sums of "+got.Name, len(totals), len(keeps.Amounts))
	if keeps.Times {
		totals = append(totals, *got.Times)
	}
	for _, total := range totals {
		measure, frame := query.Measure{X: query.Name{Name: got.Name}, Amount: total.Amount}, model.Days(period.Range{From: asked.From, To: asked.To})
		if total.Value.Known() {
			compareValue(t, measure.String()+" of "+user, total.Value, w.Measure(measure).Of(user, frame))
		}
	}
}

func (w *world) checkCalendar(t *rapid.T) {
	user, id := w.someone(t)
	request := service.CalendarRequest{Event: pick(t, "event", events...), User: id}
	want := w.calendar(request.Event, user)
	if rapid.Bool().Draw(t, "bounded") {
		s := w.scope(t, period.Daily, 4)
		request.From, request.To = s.From, s.To
		want.Days = slices.DeleteFunc(want.Days, func(day period.Day) bool { return !s.days.Contains(day) })
	}
	got, err := w.service.Calendar(t.Context(), request)
	answered(t, request, err)
	compareCalendar(t, "the calendar", got.Calendar, want)
}

func (w *world) checkContains(t *rapid.T) {
	user, id := w.someone(t)
	q, s := w.query(t, w.depth()), w.scope(t, period.Daily, 10)
	meaning, frame := w.Mean(q), model.Days(s.days)
	own := meaning.Rests(frame).ForOneUser()
	basis := own.With(s.where.Rests(frame).ForOneUser())
	whole := number{states: basis.Allowed(own), refused: basis.Refused}
	request := service.ContainsRequest{Query: q.String(), User: id, Scope: s.Scope}
	got, err := w.service.Contains(t.Context(), request)
	if !answered(t, request, err, whole) {
		return
	}
	want := got.State != service.Future && w.known(user) && meaning.Holds(user, frame) && s.where.Holds(user, frame)
	if states[got.State]&whole.states == 0 || (got.Contains == nil) != (got.State == service.Missing) || got.Contains != nil && *got.Contains != want {
		t.Fatalf("got %s and %s, want %t and one of %04b", show(got.Contains), got.State, want, whole.states)
	}
}
