package model_test

import (
	"bytes"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
	"rollcall/service/query"
)

// shop is a world whose events come to keep times, amounts and properties, after some days without.
type shop struct {
	*world
	// dense says that the shoppers take part, and uncounted that no amounts are written, so that properties go without times.
	dense, uncounted bool
	files            []model.File
	// met counts what the histories have come to, so that none of it goes untested by chance.
	met map[string]int
}

// metrics holds the checks of the analyses that take a times() or a sum().
var metrics []func(*shop, *rapid.T)

func newShop(t *rapid.T, redis *redistest.Redis, prefix string, met map[string]int) *shop {
	w := &shop{world: newWorld(t, redis, prefix, map[change]int{}), dense: rarely(t, "dense", 2), uncounted: rarely(t, "uncounted", 6), met: met}
	if rarely(t, "later", 2) { // so that the last days have no plain writes
		w.Now = w.Now.AddDate(0, 0, 4)
	}
	if w.dense {
		w.settle(t)
	}
	w.importNew(t)
	w.sell(t)
	return w
}

// settle gives the shoppers cities, so that an amount in another's place shows in a split.
func (w *shop) settle(t *rapid.T) {
	var updates []service.UserUpdate
	for i, user := range shoppers {
		w.setCity(user, cities[i%3])
		updates = append(updates, service.UserUpdate{User: service.UserID(user), Dimensions: map[string]*string{"city": &cities[i%3]}})
	}
	must(t, w.service.UpdateUsers(t.Context(), updates...))
}

func (w *shop) configure(t *rapid.T) {
	if name, keeps := pick(t, "event", events...), w.keeps(t); keeps.Times || len(keeps.Properties) > 0 {
		w.keep(t, name, keeps)
	}
}

func (w *shop) keep(t *rapid.T, name string, keeps model.Keeps) {
	t.Logf("configure %s to keep %+v", name, keeps)
	settings := service.NameSettings{Amounts: new(service.NameList(keeps.Amounts)), Properties: new(service.NameList(keeps.Properties))}
	if keeps.Times {
		settings.Times = new(true)
	}
	w.Keep(name, keeps)
	must(t, w.service.Configure(t.Context(), name, settings))
}

// takeBack undoes or erases a user who was lately imported.
func (w *shop) takeBack(t *rapid.T) {
	rows := w.files[len(w.files)-1].Events
	switch e := rows[evenly(t, "row", len(rows))]; {
	case crowds[e.User] != nil:
	case rarely(t, "erase", 2):
		t.Logf("erase %s", e.User)
		w.Erase(e.User)
		must(t, w.service.Erase(t.Context(), e.User))
	default:
		t.Logf("undo %v", e)
		w.Undo(e.Name, e.User, e.When.Day)
		must(t, w.service.Undo(t.Context(), service.Event{Event: e.Name, User: service.UserID(e.User), Time: e.When.Day.String()}))
	}
}

// restore goes on with a copy of the store.
func (w *shop) restore(t *rapid.T) {
	t.Logf("at %s, back up and restore", w.Now)
	var file bytes.Buffer
	must(t, w.service.Backup(t.Context(), &file, nil))
	config := w.config
	config.Prefix += "-copy"
	must(t, service.Restore(t.Context(), config, bytes.NewReader(file.Bytes()), int64(file.Len()), nil))
	w.open(t, config)
	w.met["restored"]++
}

// audit compares every measure of the last days, and has the store checked.
func (w *shop) audit(t *rapid.T) {
	days := period.Range{From: w.Today() - 3, To: w.Today()}
	s := scope{service.Scope{From: days.From.String(), To: days.To.String()}, days, w.Mean(query.All{})}
	for _, name := range w.counting() {
		for _, amount := range append([]string{""}, w.Keeps(name).Amounts...) {
			w.compareMetricTrend(t, query.Measure{X: query.Name{Name: name}, Amount: amount}, s, period.Daily, "city")
		}
	}
}

func (w *shop) wantSound(t *rapid.T) {
	result, err := w.service.Check(t.Context(), false, nil)
	if must(t, err); len(result.Problems) > 0 {
		t.Fatalf("a check finds %+v", result.Problems)
	}
}

func (w *shop) ask(t *rapid.T) {
	if len(w.counting()) > 0 {
		metrics[evenly(t, "analysis", len(metrics))](w, t)
	}
	if len(w.keeping()) > 0 {
		w.compareCount(t, w.ofOccurrences(t, pick(t, "event", w.keeping()...)), w.scope(t, period.Daily, 4))
		w.checkQueryByProperty(t)
	}
	if w.dense { // the model would be slow at the rest
		w.checkContains(t)
	} else {
		w.world.ask(t)
	}
}

func TestTimesAmountsAndPropertiesAgreeWithTheModel(t *testing.T) {
	t.Parallel()
	redis, met, stores := redistest.Single(t), map[string]int{}, 0
	rapid.Check(t, func(t *rapid.T) {
		stores++
		w := newShop(t, redis, fmt.Sprint("store", stores), met)
		writes := []func(*rapid.T){
			w.sell, w.sell, w.sell, w.importNew, w.importNew, w.importAgain, w.importAgain, w.importAgain, w.importAgain,
			w.tidy, w.tidy, w.takeBack, w.takeBack, w.manage, w.manage, w.record, w.updateUsers, w.wait, w.configure, w.restore,
		}
		for range 4 + evenly(t, "steps", 20) {
			writes[evenly(t, "write", len(writes))](t)
			w.audit(t)
			w.ask(t)
		}
		w.tidy(t)
		w.audit(t)
		w.wantSound(t)
	})
	for _, state := range []string{"refused", "equal", "repeated", "changed in mode 0", "changed in mode 1", "changed in mode 2", "restored"} {
		if met[state] == 0 && !t.Failed() {
			t.Errorf("no history came to %q; met: %v", state, met)
		}
	}
}
