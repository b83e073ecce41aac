package model_test

import (
	"fmt"
	"slices"
	"time"

	"pgregory.net/rapid"

	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
)

var (
	// The first two events are counted by the hour; the last is only ever imported.
	events = []string{"signin", "page:/首页", "order", "page:file"}
	tags   = []string{"vip", "page:read"}
	cities = []string{"北京", "上海", "New York", "a", "b", "c", "d", "e", "f"}

	// numbers lie at the borders of bytes, blocks, segments and the numeric range.
	numbers = []uint32{0, 7, 8, 65_535, 65_536, 999_999, 1_000_000, 1_000_001, 4_293_999_999, 4_294_967_295}
	texts   = []string{"4294967296", "007", "张三", "a@b.c", "-1"}

	// crowds gives the users that an id stands for. No number above falls among them.
	crowds = map[string][]string{
		nearlyFull: series("%d", 100, 7, 3_998),
		hundreds:   series("%d", 500_000, 3, 300),
		"1999900":  series("%d", 1_999_900, 1, 200),
		"user-0":   series("user-%d", 0, 1, 120),
	}
)

const (
	nearlyFull = "100" // two users short of the longest list
	hundreds   = "500000"
)

func series(format string, from, step, size int) []string {
	ids := make([]string, size)
	for i := range ids {
		ids[i] = fmt.Sprintf(format, from+i*step)
	}
	return ids
}

func membersOf(user string) []string {
	if crowd := crowds[user]; crowd != nil {
		return crowd
	}
	return []string{user}
}

// users draws ids, which may repeat. At most one is a crowd.
func (w *world) users(t *rapid.T) []string {
	var ids []string
	for range 1 + evenly(t, "users", 12) {
		if i := evenly(t, "user", len(numbers)+len(texts)); i < len(numbers) {
			ids = append(ids, fmt.Sprint(numbers[i]))
		} else {
			ids = append(ids, texts[i-len(numbers)])
		}
	}
	if !w.sampled() && rarely(t, "crowd", 4) {
		if crowd := pick(t, "crowd", hundreds, "1999900", "user-0", nearlyFull); crowd != nearlyFull || !w.textIDs {
			ids = append(ids, crowd)
		}
	}
	return ids
}

// day draws a day close to today, or to the first day once that is long ago.
func (w *world) day(t *rapid.T) period.Day {
	near := w.Today()
	if first := period.DayOf(w.start); near-first > 100 && rapid.Bool().Draw(t, "long ago") {
		near = first
	}
	if rarely(t, "far", 8) {
		return near + 1 - period.Day(evenly(t, "days back", 45))
	}
	return near - period.Day(evenly(t, "days back", 6))
}

// happening is an event, and its time as the API takes it.
type happening struct {
	model.Event
	time string
}

// by is the event as an application sends it for one id.
func (h happening) by(t rapid.TB, id string) service.Event {
	event := service.Event{Event: h.Name, User: service.UserID(id), Time: h.time}
	if len(h.Amounts) > 0 {
		event.Amounts = &service.Amounts{}
		for name, text := range h.Amounts {
			(*event.Amounts)[name] = parseAmount(t, text)
		}
	}
	if len(h.Properties) > 0 {
		event.Properties = new(service.Properties(h.Properties))
	}
	return event
}

func (w *world) happenings(t *rapid.T, names []string) []happening {
	var list []happening
	for range 1 + evenly(t, "groups", 3) {
		day := w.day(t)
		h := happening{model.Event{Name: names[evenly(t, "event", len(names))], When: period.Hour{Day: day}}, day.String()}
		at := day.Start(w.Now.Location()).Add(time.Duration(pick(t, "minute", 0, 90, 150, 23*60-1, 24*60-1)) * time.Minute)
		if !rarely(t, "day only", 4) {
			if h.time = at.UTC().Format(time.RFC3339); at.After(w.Now) {
				at, h.time = w.Now, ""
			}
			h.When, h.Timed = period.HourOf(at), true
		}
		for _, h.User = range w.users(t) {
			if h.User != nearlyFull || !slices.ContainsFunc(list, func(h happening) bool { return h.User == nearlyFull }) {
				list = append(list, h)
			}
		}
	}
	return list
}

// seed writes every name once, so that any query can be asked.
func (w *world) seed(t *rapid.T) {
	for _, name := range events[:2] {
		must(t, w.service.Configure(t.Context(), name, service.NameSettings{Hourly: new(true)}))
		w.CountHours(name)
	}
	w.commit(t, w.happenings(t, events[2:3]), nil, nil)
	w.commit(t, w.happenings(t, events[3:]), tags[:1], cities[:1])
	w.applyTag(t, tags[1], w.users(t), nil, 48*time.Hour)
	w.send(t, w.happenings(t, events[:1]))
	w.changePlans(t)
	w.saveAudience(t)
}

func (w *world) record(t *rapid.T) { w.send(t, w.happenings(t, events[:3])) }

func (w *world) send(t *rapid.T, list []happening) {
	var (
		sent []service.Event
		want []bool
	)
	for _, h := range list { // a batch is one write
		w.Keep(h.Name, h.Carries())
	}
	for _, h := range list {
		first := w.Record(h.Event)
		for _, id := range membersOf(h.User) {
			sent, want = append(sent, h.by(t, id)), append(want, first)
		}
		w.encodings.watch(h.Event)
	}
	t.Logf("at %s, record %v", w.Now, list)
	got, err := w.service.Record(t.Context(), sent...)
	must(t, err)
	sameFlags(t, "first", got, want)
}

func sameFlags(t *rapid.T, what string, got, want []bool) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

func (w *world) load(t *rapid.T) {
	w.commit(t, w.happenings(t, events), tags[:evenly(t, "tags", 3)], []string{pick(t, "city", cities...), pick(t, "city", cities...)}[:evenly(t, "cities", 3)])
}

// commit imports events, and gives some users each of the tags and cities.
func (w *world) commit(t *rapid.T, list []happening, tags, cities []string) {
	batch, err := w.service.NewBatch(t.Context())
	must(t, err)
	var file []model.Event
	for _, h := range list {
		for _, id := range membersOf(h.User) {
			if h.Timed {
				must(t, batch.AddHour(h.Name, id, h.When))
			} else {
				must(t, batch.AddDay(h.Name, id, h.When.Day))
			}
		}
		file = append(file, h.Event)
		w.encodings.watch(h.Event)
	}
	t.Logf("at %s, import %v", w.Now, list)
	w.Import(model.File{Events: file})
	for _, tag := range tags {
		for _, user := range w.users(t) {
			t.Logf("import the tag %s of %s", tag, user)
			w.SetTag(tag, user, true, 0)
			for _, id := range membersOf(user) {
				must(t, batch.AddTag(tag, id))
			}
		}
	}
	for _, city := range cities {
		for _, user := range w.users(t) {
			w.setCity(user, city)
			for _, id := range membersOf(user) {
				must(t, batch.SetValue("city", id, city))
			}
		}
	}
	must(t, batch.Commit(t.Context(), nil))
}
