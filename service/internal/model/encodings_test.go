package model_test

import (
	"errors"
	"fmt"

	"github.com/redis/go-redis/v9"
	"pgregory.net/rapid"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service/internal/model"
	"rollcall/service/period"
	"rollcall/service/query"
)

// change is one of a segment's encoding.
type change struct{ from, to string }

var everyChange = []change{
	{"", "list"}, {"", "roaring"}, {"list", "plain"},
	{"list", "roaring"}, {"plain", "roaring"}, {"roaring", "list"}, {"roaring", "plain"},
}

// encodings watches, in Redis itself, the first segment of each day that is written.
type encodings struct {
	redis  *redistest.Redis
	prefix string
	byKey  map[string]string
	seen   map[change]int
}

func newEncodings(redis *redistest.Redis, prefix string, seen map[change]int) *encodings {
	return &encodings{redis, prefix, map[string]string{}, seen}
}

func (e *encodings) watch(event model.Event) {
	e.byKey[fmt.Sprintf("%s:{0}:day:%s:%s", e.prefix, event.When.Day, event.Name)] += ""
}

func (e *encodings) look(t *rapid.T) {
	pipe, sizes, heads := e.redis.Client.Pipeline(), map[string]*redis.IntCmd{}, map[string]*redis.StringCmd{}
	for key := range e.byKey {
		sizes[key], heads[key] = pipe.StrLen(t.Context(), key), pipe.GetRange(t.Context(), key, 0, 0)
	}
	if _, err := pipe.Exec(t.Context()); !errors.Is(err, redis.Nil) { // Kvrocks's GETRANGE of an absent key
		must(t, err)
	}
	for key, was := range e.byKey {
		now := "roaring"
		switch size := sizes[key].Val(); {
		case size == 0:
			now = ""
		case size == 125_000:
			now = "plain"
		case heads[key].Val()[0] < 0x10:
			now = "list"
		}
		if e.byKey[key] = now; now != was {
			e.seen[change{was, now}]++
		}
	}
}

// changeEncodings takes two days through every encoding, which chance alone might not.
func (w *world) changeEncodings(t *rapid.T) {
	if w.textIDs {
		return
	}
	name, large := pick(t, "event", events[:3]...), w.Today()-50
	small, imported := large-1, large-2
	on := func(day period.Day, users ...string) (list []happening) {
		for _, user := range users {
			list = append(list, happening{model.Event{Name: name, User: user, When: period.Hour{Day: day}}, day.String()})
		}
		return list
	}
	for _, step := range []func(){
		func() { w.send(t, append(on(large, nearlyFull, "0", "8"), on(small, hundreds)...)) },
		func() { w.send(t, on(large, "8", "999999")) },
		func() { w.commit(t, on(imported, nearlyFull, "7"), nil, nil) },
		func() { w.tidy(t) },
		func() { w.send(t, append(on(large, "0", "7"), on(small, "65536")...)) },
	} {
		step()
		w.encodings.look(t)
		during := func(day period.Day) query.Expr {
			return query.During{X: query.Name{Name: name}, Period: query.Period{Text: day.String()}}
		}
		w.compareCount(t, query.Join(query.Xor, during(large), during(small), during(imported)), w.scope(t, period.Daily, 3))
	}
}
