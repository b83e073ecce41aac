package model_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
	"rollcall/service/query"
)

// longWorld has weeks of history, so that upkeep stores unions. Its crowd fills sets with keys, and its individuals tiny ones.
type longWorld struct {
	*world
	// met counts the states that the store has been in when it was asked.
	met map[string]int
}

const longEvent, longDays = "order", 48

func newLongWorld(t *rapid.T, redis *redistest.Redis, prefix string, met map[string]int) *longWorld {
	w := &longWorld{newWorld(t, redis, prefix, map[change]int{}), met}
	var list []happening
	for day := w.Today() - longDays; day <= w.Today(); day++ {
		users := w.individuals(t)
		if !rarely(t, "no crowd", 8) {
			users = append(users, "user-0")
		}
		for _, user := range users[len(users)-min(len(users), 3):] {
			list = append(list, happening{Event: model.Event{Name: longEvent, User: user, When: period.Hour{Day: day}}})
		}
	}
	w.commit(t, list, nil, nil)
	w.tidy(t)
	return w
}

func (w *longWorld) keys(t *rapid.T, patterns ...string) (keys []string) {
	for _, pattern := range patterns {
		found, err := w.encodings.redis.Keys(t.Context(), w.encodings.prefix+":"+pattern+":"+longEvent)
		must(t, err)
		keys = append(keys, found...)
	}
	slices.Sort(keys)
	return keys
}

func (w *longWorld) unions(t *rapid.T) []string { return w.keys(t, "*:month:*", "*:history") }

// indexOf splits the key of a set into that of its index, and its field there.
func (w *longWorld) indexOf(key string) (index, field string) {
	tag, field, _ := strings.Cut(strings.TrimSuffix(key, ":"+longEvent), "}:")
	return tag + "}:index:" + longEvent, field
}

// loseUnions takes some unions away: their keys, as eviction does, or their entries too, as if upkeep had not got to them.
func (w *longWorld) loseUnions(state string) func(*rapid.T) {
	return func(t *rapid.T) {
		client, unions := w.encodings.redis.Client, w.unions(t)
		for _, key := range unions[evenly(t, "kept", len(unions)):] {
			must(t, client.Del(t.Context(), key).Err())
			if index, field := w.indexOf(key); state == "half built" {
				must(t, client.HDel(t.Context(), index, field).Err())
			}
			w.met[state]++
		}
	}
}

// writeLate adds to a day that has been packed and united.
func (w *longWorld) writeLate(t *rapid.T) {
	day := w.Today() - 3 - period.Day(evenly(t, "days back", longDays-3))
	var list []happening
	for _, user := range w.users(t) {
		list = append(list, happening{model.Event{Name: longEvent, User: user, When: period.Hour{Day: day}}, day.String()})
	}
	if w.met["stale"] += len(w.unions(t)); rapid.Bool().Draw(t, "live") {
		w.send(t, list)
	} else {
		w.commit(t, list, nil, nil)
	}
}

// expire shortens the keep, and moves the clock to about when the history expires.
func (w *longWorld) expire(t *rapid.T) {
	must(t, w.service.Configure(t.Context(), longEvent, service.NameSettings{Keep: new("72h"), Confirm: true}))
	w.KeepDays(longEvent, 72*time.Hour, true)
	w.tidy(t)
	w.writeLate(t)
	w.Now = w.Now.Add(pick(t, "wait", 71*time.Hour, 73*time.Hour, 100*time.Hour))
	w.met["expired"]++
}

func (w *longWorld) deleteSomeDays(t *rapid.T) {
	from := w.Today() - period.Day(evenly(t, "days back", longDays))
	days := period.Range{From: from, To: from + 1}
	if w.DeleteDays(longEvent, days) {
		must(t, w.service.DeleteDays(t.Context(), service.DayRange{Event: longEvent, From: days.From.String(), To: days.To.String()}))
	}
}

func (w *longWorld) askLong(t *rapid.T) {
	event, day := query.Name{Name: longEvent}, w.Today()-period.Day(evenly(t, "days back", longDays))
	during := func(text string) query.Expr { return query.During{X: event, Period: query.Period{Text: text}} }
	for _, q := range []query.Expr{
		during(query.Ever), query.First{X: event, Unit: period.Daily},
		query.Join(query.Xor, during(period.Monthly.Label(day)), during(fmt.Sprint(w.Today()-100, "..", day))),
	} {
		w.compareCount(t, q, w.scope(t, period.Daily, 3))
	}
	w.checkUser(t)
}

// evictIndex loses a segment's tiny sets with their index. What is left must be counted, and must not pass for complete.
func (w *longWorld) evictIndex(t *rapid.T) {
	index := fmt.Sprintf("%s:{0}:index:%s", w.encodings.prefix, longEvent)
	if w.textIDs || len(w.keys(t, "{0}:day:*")) > 0 || w.encodings.redis.Client.Del(t.Context(), index).Val() == 0 {
		return
	}
	ever := w.Mean(query.During{X: query.Name{Name: longEvent}, Period: query.Period{Text: query.Ever}})
	want := w.Count(func(user string) bool {
		n, err := strconv.Atoi(user)
		return ever.Holds(user, model.Days(period.Daily.Of(w.Today()))) && (err != nil || n < 0 || n >= 1_000_000 || strconv.Itoa(n) != user)
	})
	got, err := w.service.Count(t.Context(), service.CountRequest{Query: longEvent + "[ever]"})
	if must(t, err); got.State == service.Complete && want > 0 || got.Count != nil && *got.Count != want {
		t.Fatalf("without an index the count is %s and %s, want %d and not complete", show(got.Count), got.State, want)
	}
	w.met["evicted"]++
}

func TestUnionsAndTinySetsAgreeWithTheModel(t *testing.T) {
	t.Parallel()
	redis, met, stores := redistest.Single(t), map[string]int{}, 0
	rapid.Check(t, func(t *rapid.T) {
		stores++
		w := newLongWorld(t, redis, fmt.Sprint("store", stores), met)
		met["history"] += len(w.keys(t, "*:history"))
		steps := []func(*rapid.T){
			w.loseUnions("missing"), w.loseUnions("half built"), w.writeLate, w.writeLate, w.erase, w.undo, w.deleteSomeDays, w.tidy, w.wait,
		}
		for w.askLong(t); len(steps) > 3; {
			at := evenly(t, "step", len(steps))
			steps[at](t)
			steps = slices.Delete(steps, at, at+1)
			w.askLong(t)
		}
		if rarely(t, "expiry", 2) {
			w.expire(t)
			w.askLong(t)
			w.erase(t)
			w.tidy(t)
			w.askLong(t)
		}
		w.evictIndex(t)
	})
	for _, state := range []string{"history", "stale", "missing", "half built", "expired", "evicted"} {
		if met[state] == 0 && !t.Failed() {
			t.Errorf("no store was asked with %q; met: %v", state, met)
		}
	}
}
