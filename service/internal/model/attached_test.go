package model_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/redis/go-redis/v9"
	"pgregory.net/rapid"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/internal/model"
	"rollcall/service/period"
	"rollcall/service/query"
)

// checkAttachedOnEachShape is checkAttached for every shape of source.
func checkAttachedOnEachShape(t *testing.T, check func(*rapid.T, *world, *redistest.Redis)) {
	t.Parallel()
	redistest.EachShape(t, func(t *testing.T, shape redistest.Shape) {
		checkAttached(t, shape, func(t *rapid.T, w *world, source *redistest.Redis) {
			if runsOn(t, shape) {
				check(t, w, source)
			}
		})
	})
}

// checkAttached gives each check an empty world, whose source is another Redis that it may only read.
func checkAttached(t *testing.T, shape redistest.Shape, check func(*rapid.T, *world, *redistest.Redis)) {
	store, source, stores := redistest.Single(t), redistest.Start(t, shape), 0
	reader := source.ReadOnlyURL(t)
	rapid.Check(t, func(t *rapid.T) {
		stores++
		must(t, source.Flush(t.Context()))
		check(t, emptyWorld(t, store, fmt.Sprint("store", stores), reader), source)
	})
	if refused := source.Refused(t); len(refused) > 0 {
		t.Errorf("the source refused %q", refused)
	}
}

// untouched fails unless some work leaves every key of the source with its contents and deadline.
func untouched(t *rapid.T, source *redistest.Redis, work func()) {
	look := func() map[string]string {
		keys, err := source.Keys(t.Context(), "*")
		must(t, err)
		pipe, found := source.Client.Pipeline(), map[string]string{}
		contents, deadlines := make([]*redis.StringCmd, len(keys)), make([]*redis.DurationCmd, len(keys))
		for i, key := range keys {
			contents[i], deadlines[i] = pipe.Dump(t.Context(), key), pipe.PExpireTime(t.Context(), key)
		}
		_, err = pipe.Exec(t.Context())
		must(t, err)
		for i, key := range keys {
			found[key] = fmt.Sprint(deadlines[i].Val(), contents[i].Val())
		}
		return found
	}
	before := look()
	if work(); !maps.Equal(look(), before) {
		t.Fatal("the source has changed")
	}
}

func (w *world) between(from, to period.Day) scope {
	return scope{service.Scope{From: from.String(), To: to.String()}, period.Range{From: from, To: to}, w.Mean(query.All{})}
}

// compareTrend compares each name alone, which Redis can count, and with another, for which its bits are read.
func (w *world) compareTrend(t *rapid.T, names []string, s scope, unit period.Unit) {
	request, want := service.TrendRequest{Unit: string(unit), Scope: s.Scope}, map[seriesKey][]point{}
	for _, name := range names {
		for _, q := range []query.Expr{query.Name{Name: name}, query.Join(query.And, query.Name{Name: name}, query.IDRange{From: 8, To: 1_000_000})} {
			request.Queries, want[seriesKey{query: q.String()}] = []string{q.String()}, w.points(w.Mean(q), s, s.days, unit, service.Users)
			got, err := w.service.Trend(t.Context(), request)
			answered(t, request, err)
			compareSeries(t, got, want)
		}
	}
}

func TestEveryLayoutOfAnEventAgreesWithTheModel(t *testing.T) {
	for i, l := range slices.Concat(dailyLayouts, hourlyLayouts, familyLayouts, []layout{shardedLayout, monthLayout, yearLayout, runningLayout}) {
		t.Run(l.pattern, func(t *testing.T) {
			t.Parallel()
			checkAttached(t, redistest.Shapes[i%len(redistest.Shapes)], func(t *rapid.T, w *world, source *redistest.Redis) {
				a, today := w.application(t, source, "sign", l), w.Today()
				expired, recreated := today-6, today-7
				switch l {
				case monthLayout:
					expired, recreated = period.Monthly.Of(today-4).From-1, period.Monthly.Of(today-4).From-40
				case yearLayout:
					expired = today - 400
				}
				a.attachEvent(t, expired, recreated)
				a.compareLife(t, recreated)
			})
		})
	}
}

// compareLife follows an attached event through archiving, a late write, the end of its keys and detaching.
func (a *application) compareLife(t *rapid.T, oldest period.Day) {
	today := a.Today()
	compare := func(from, to period.Day) {
		if a.compareTrend(t, a.names, a.between(from, to), period.Daily); a.has("HH") {
			a.compareTrend(t, a.names, a.between(today-3, min(to, today)), period.Hourly)
		}
		a.compareCount(t, query.Not{X: query.Name{Name: a.names[0]}}, a.between(today-3, to))
	}
	untouched(t, a.source, func() {
		compare(oldest-1, today+1)
		a.archive(t)
		compare(oldest-1, today+1)
		must(t, a.service.Tidy(t.Context()))
	})
	a.signInLate(t)
	must(t, a.service.Tidy(t.Context()))
	a.service.Refresh()
	compare(oldest-1, today+1)

	must(t, a.source.Flush(t.Context()))
	must(t, a.service.Tidy(t.Context()))
	a.service.Refresh()
	compare(oldest-1, today-1)

	must(t, a.service.Detach(t.Context(), a.Name))
	days := slices.Sorted(maps.Keys(a.keys.Days))
	compare(max(oldest, days[0]), min(today-1, days[len(days)-1]))
	a.send(t, []happening{{Event: model.Event{Name: a.names[0], User: "new", When: period.HourOf(a.Now), Timed: true}}})
}

func TestEveryUndatedLayoutAgreesWithTheModel(t *testing.T) {
	checkAttachedOnEachShape(t, func(t *rapid.T, w *world, source *redistest.Redis) {
		w.application(t, source, "vip", undated(t, "users")).attachTags(t)
		w.application(t, source, "uv", undated(t, "<name>")).attachTags(t)
		w.application(t, source, "city", undated(t, "{<value>}")).attachCities(t)
		queries := []query.Expr{
			query.All{}, query.Name{Name: "vip"}, query.Name{Name: "uv:首页_2"}, query.Family{Prefix: "uv:"}, query.Has{Dimension: "city"},
		}
		for _, city := range w.cities {
			queries = append(queries, query.Match{Dimension: "city", Values: []query.Value{{Text: city}}, Negated: rapid.Bool().Draw(t, "negated")})
		}
		untouched(t, source, func() {
			for i, q := range queries {
				w.compareCount(t, q, w.between(w.Today(), w.Today()))
				w.compareCount(t, query.Join(query.Xor, q, queries[(i+1)%len(queries)]), w.between(w.Today(), w.Today()))
			}
		})
	})
}

func TestEveryAnalysisMixesAttachedAndStoredNames(t *testing.T) {
	layouts := slices.Concat(dailyLayouts, hourlyLayouts, []layout{monthLayout})
	checkAttachedOnEachShape(t, func(t *rapid.T, w *world, source *redistest.Redis) {
		stored, attached := []string{events[1]}, []*application{}
		for _, name := range []string{events[0], events[2], events[3]} {
			if name != events[0] && rarely(t, "stored", 3) {
				stored = append(stored, name)
				continue
			}
			a := w.application(t, source, name, layouts[evenly(t, "layout", len(layouts))])
			a.attachEvent(t, w.Today()-70, w.Today()-7)
			attached = append(attached, a)
		}
		for _, name := range stored {
			w.send(t, w.happenings(t, []string{name}))
		}
		w.application(t, source, tags[0], undated(t, "users")).attachTags(t)
		w.application(t, source, "city", undated(t, "<value>")).attachCities(t)
		w.applyTag(t, tags[1], w.users(t), nil, 0)
		w.changePlans(t)
		w.saveAudience(t)
		for range 2 {
			for _, check := range analyses {
				check(w, t)
			}
			a := attached[evenly(t, "attachment", len(attached))]
			if rapid.Bool().Draw(t, "archive") {
				a.archive(t)
			}
			a.signInLate(t)
			w.send(t, w.happenings(t, stored))
			must(t, w.service.Tidy(t.Context()))
			w.service.Refresh()
		}
	})
}
