package model_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/model"
	"rollcall/service/period"
	"rollcall/service/query"
)

// scope is the parameters that analyses share, and what they mean.
type scope struct {
	service.Scope
	days  period.Range
	where model.Meaning
}

// scope draws a range of up to so many days, before it is widened to whole units.
func (w *world) scope(t *rapid.T, unit period.Unit, most int) scope {
	to := w.day(t) + period.Day(pick(t, "ahead", 0, 0, 2))
	from := to - period.Day(evenly(t, "length", most))
	s := scope{service.Scope{From: from.String(), To: to.String()}, unit.Widen(period.Range{From: from, To: to}), w.Mean(query.All{})}
	if rarely(t, "where", 4) {
		where := w.query(t, 1)
		s.Where, s.where = where.String(), w.Mean(where)
	}
	return s
}

// number is what the model expects of a count.
type number struct {
	count   int64
	states  model.States
	refused bool
}

// over is the number of users who match a query, and where, in a period.
func (w *world) over(q model.Meaning, s scope, f model.Frame) number {
	basis := q.Rests(f).With(s.where.Rests(f))
	count := w.Count(func(user string) bool { return q.Holds(user, f) && s.where.Holds(user, f) })
	return number{count, basis.Allowed(q.Rests(f)), basis.Refused}
}

// among narrows a scope to the users with a city, or with none if that is empty.
func (w *world) among(s scope, city string) scope {
	matches := s.where.Holds
	s.where.Holds = func(user string, f model.Frame) bool { return w.Value("city", user) == city && matches(user, f) }
	return s
}

// values is every city that has been written, and the empty one for users with none.
func (w *world) values() []string { return append([]string{""}, w.cities...) }

func orZero[T any](value *T) (zero T) {
	if value == nil {
		return zero
	}
	return *value
}

// answered reports whether there is an answer to compare. It fails the test
// unless the service refused exactly when the model refuses one of the numbers.
func answered[Request any](t *rapid.T, request Request, err error, numbers ...number) bool {
	t.Helper()
	t.Logf("%T%+[1]v", request)
	for _, n := range numbers {
		if n.refused {
			if err == nil || fault.From(err).Code != fault.InvalidQuery {
				t.Fatalf("got the error %v, want an invalid query", err)
			}
			return false
		}
	}
	must(t, err)
	return true
}

var states = map[service.State]model.States{
	service.Complete: model.Complete, service.Partial: model.Partial, service.Missing: model.Missing, service.Future: model.Future,
}

func (want number) compare(t *rapid.T, what string, count *int64, state service.State) {
	t.Helper()
	if states[state]&want.states == 0 {
		t.Fatalf("%s is %s, want one of %04b (future, missing, partial, complete)", what, state, want.states)
	}
	if known := states[state]&model.Known != 0; known != (count != nil) || known && *count != want.count {
		t.Fatalf("%s is %s and %s, want %d", what, state, show(count), want.count)
	}
}

func (want number) compareNumber(t *rapid.T, what string, got service.Number) {
	t.Helper()
	want.compare(t, what, got.Count, got.State)
}

// compareCount is for a count that has no state of its own.
func (want number) compareCount(t *rapid.T, what string, got *int64) {
	t.Helper()
	if got == nil && want.states&^model.Known == 0 || got != nil && (want.states&model.Known == 0 || *got != want.count) {
		t.Fatalf("%s is %s, want %d and one of %04b (future, missing, partial, complete)", what, show(got), want.count, want.states)
	}
}

// shown reports whether a number has users to show, so that its row or series may not be left out.
func (want number) shown() bool { return want.count > 0 && want.states&^model.Known == 0 }

func compareOrder(t *rapid.T, what string, sizes []int64) {
	t.Helper()
	if !slices.IsSortedFunc(sizes, func(a, b int64) int { return cmp.Compare(b, a) }) {
		t.Fatalf("the %s have %v users, want the largest first", what, sizes)
	}
}

func (want number) comparePoint(t *rapid.T, label string, got service.Point) {
	t.Helper()
	if got.Period != label {
		t.Fatalf("got the period %s, want %s", got.Period, label)
	}
	want.compare(t, label, got.Count, got.State)
}

// compareRate wants part over whole, or null if either is unknown or the whole is 0.
func compareRate(t *rapid.T, what string, got *float64, part, whole *int64) {
	t.Helper()
	known := part != nil && whole != nil && *whole != 0
	if known != (got != nil) || known && math.Abs(*got-float64(*part)/float64(*whole)) > 1e-9 {
		t.Fatalf("%s is %s, want %s of %s", what, show(got), show(part), show(whole))
	}
}

func compareOutcome(t *rapid.T, got service.Outcome, s scope) {
	t.Helper()
	if got.From != s.days.From || got.To != s.days.To {
		t.Fatalf("the range is %s to %s, want %s", got.From, got.To, s.days)
	}
	if got.State != service.Complete && len(got.Notes) == 0 {
		t.Fatalf("the result is %s, and no note says why", got.State)
	}
}

func compareLength(t *rapid.T, what string, got, want int) {
	t.Helper()
	if got != want {
		t.Fatalf("got %d %s, want %d", got, what, want)
	}
}

func show[T any](value *T) string {
	if value == nil {
		return "null"
	}
	return fmt.Sprint(*value)
}
