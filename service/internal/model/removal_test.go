package model_test

import (
	"fmt"
	"slices"
	"time"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/model"
	"rollcall/service/period"
)

// manage is one of the writes that take something away.
func (w *world) manage(t *rapid.T) {
	writes := []func(*rapid.T){w.undo, w.erase, w.deleteName, w.deleteDays, w.keepDays, w.keepTag}
	writes[evenly(t, "removal", len(writes))](t)
}

// allowed wants the service to refuse, with this code, exactly what the model does.
func allowed(t *rapid.T, want bool, refusal fault.Code, err error) {
	t.Helper()
	if want {
		must(t, err)
	} else if err == nil || fault.From(err).Code != refusal {
		t.Fatalf("got the error %v, want one of %s", err, refusal)
	}
}

// individuals leaves out the crowds, whose members would each take a call.
func (w *world) individuals(t *rapid.T) []string {
	return slices.DeleteFunc(w.users(t), func(user string) bool { return crowds[user] != nil })
}

func (w *world) undo(t *rapid.T) {
	name, day := pick(t, "event", events...), min(w.day(t), w.Today())
	for _, user := range w.individuals(t) {
		t.Logf("undo %s of %s on %s", name, user, day)
		w.Undo(name, user, day)
		must(t, w.service.Undo(t.Context(), service.Event{Event: name, User: service.UserID(user), Time: day.String()}))
	}
}

func (w *world) erase(t *rapid.T) {
	user := w.individuals(t)[0]
	t.Logf("erase %s", user)
	w.Erase(user)
	must(t, w.service.Erase(t.Context(), user))
}

// deleteName writes the name again at once, so that any query can still be asked.
func (w *world) deleteName(t *rapid.T) {
	names := slices.Concat(events, tags, []string{"plan"})
	name := names[evenly(t, "name", len(names))]
	t.Logf("delete %s", name)
	allowed(t, w.Delete(name), fault.Conflict, w.service.Delete(t.Context(), name))
	switch {
	case slices.Contains(events, name):
		w.commit(t, w.happenings(t, []string{name}), nil, nil)
	case slices.Contains(tags, name):
		w.applyTag(t, name, w.users(t), nil, 0)
	default:
		w.changePlans(t)
	}
}

func (w *world) deleteDays(t *rapid.T) {
	name, a, b := pick(t, "event", events...), w.day(t), w.day(t)
	days := period.Range{From: min(a, b), To: max(a, b)}
	t.Logf("at %s, delete %s of %s", w.Now, days, name)
	err := w.service.DeleteDays(t.Context(), service.DayRange{Event: name, From: days.From.String(), To: days.To.String()})
	allowed(t, w.DeleteDays(name, days), fault.NotFound, err)
}

func drawLifetime(t *rapid.T) (time.Duration, *string) {
	lifetime := pick(t, "keep", 72*time.Hour, 20*time.Hour, 400*24*time.Hour, model.Forever)
	if lifetime == model.Forever {
		return lifetime, new("forever")
	}
	return lifetime, new(fmt.Sprint(lifetime.Hours(), "h"))
}

func (w *world) keepDays(t *rapid.T) {
	name, confirmed := pick(t, "event", events...), rapid.Bool().Draw(t, "confirmed")
	lifetime, keep := drawLifetime(t)
	t.Logf("at %s, keep %s for %s", w.Now, name, *keep)
	err := w.service.Configure(t.Context(), name, service.NameSettings{Keep: keep, Confirm: confirmed})
	allowed(t, w.KeepDays(name, lifetime, confirmed), fault.Conflict, err)
}

func (w *world) keepTag(t *rapid.T) {
	name := pick(t, "tag", tags...)
	lifetime, keep := drawLifetime(t)
	t.Logf("at %s, keep %s for %s", w.Now, name, *keep)
	allowed(t, w.KeepTag(name, lifetime), fault.InvalidInput, w.service.Configure(t.Context(), name, service.NameSettings{Keep: keep}))
}
