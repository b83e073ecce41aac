package service_test

import (
	"fmt"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
)

// loss is a key that vanishes from a filled store.
type loss struct {
	key string
	// needing is queries that rest on it, and spared one that does not.
	needing []string
	spared  string
	// write is a later live write, and partial a query that it leaves partial.
	write   func(*fixture)
	partial string
}

var (
	needSignin = []string{
		"signin[2026-12-22]", "signin[2026-12-21..2026-12-23]", "not signin[2026-12-22]", "signin[2026-12-22] and vip",
		"first(signin)[2026-12-23]", "days(signin[2026-12-21..2026-12-23]) >= 2", "streak(signin[2026-12-23]) >= 2",
		"funnel(signin, order, 1d)[2026-12-22]",
	}
	needCity = []string{"city = 北京", "city != 上海", "has(city)", "order[2026-12-23] and city = 上海"}
)

func signInLate(f *fixture) { f.record("signin", "2026-12-22T09:00:00+08:00", "9") }
func moveLate(f *fixture)   { f.move("北京", "9") }

var losses = []loss{
	{"{0}:day:2026-12-22:signin", needSignin, "signin[2026-12-23]", signInLate, needSignin[0]},
	{"{0}:index:signin", needSignin, "order[2026-12-23]", func(f *fixture) { f.record("signin", "2026-12-23", "9") }, needSignin[1]},
	{"{catalog}:name:signin", needSignin, "order[2026-12-23]", signInLate, needSignin[0]},
	{"{0}:hour:2026-12-22T09:signin", []string{"signin[2026-12-22T09]"}, "signin[2026-12-22]", signInLate, "signin[2026-12-22T09]"},
	{"{0}:slice:0:city", needCity, "vip", moveLate, needCity[0]},
	{"{0}:index:city", needCity, "vip", moveLate, needCity[0]},
	{"{catalog}:name:city", needCity, "vip", moveLate, needCity[0]},
	{"{0}:tag:all", []string{"all", "not vip", "id in 0..5"}, "", signInLate, "all"},
	{"{catalog}:name:all", []string{"all", "not vip", "id in 0..5"}, "", signInLate, "all"},
}

func TestNoNumberThatNeedsALostKeyIsComplete(t *testing.T) {
	t.Parallel()
	redis := redistest.Single(t)
	for i, l := range losses {
		for _, cache := range []string{"cold", "warm"} {
			t.Run(l.key+" "+cache, func(t *testing.T) {
				f := newFixtureOn(t, redis, fmt.Sprint(cache, i))
				f.fill()
				for _, q := range l.needing {
					if state := f.count(q).State; state != service.Complete {
						t.Fatalf("%s is %s before the loss", q, state)
					}
				}
				if f.lose(l.key); cache == "cold" {
					f.reopen(redis.URL)
				}
				for _, q := range l.needing {
					if result := f.count(q); result.State == service.Complete || len(result.Notes) == 0 {
						t.Errorf("%s is %s, with the notes %q", q, result.State, result.Notes)
					}
				}
				l.write(f)
				f.now = f.now.Add(2 * hour)
				f.must(f.Tidy(t.Context()))
				for _, q := range l.needing {
					if state := f.count(q).State; state == service.Complete || q == l.partial && state != service.Partial {
						t.Errorf("%s is %s after a later write", q, state)
					}
				}
				if l.spared != "" && f.count(l.spared).State != service.Complete {
					t.Errorf("%s does not need the key, and is not complete", l.spared)
				}
			})
		}
	}
}

func (f *fixture) lose(key string) {
	f.t.Helper()
	if n, err := f.redis.Client.Del(f.t.Context(), f.prefix+":"+key).Result(); n != 1 {
		f.t.Fatalf("deleting %s: %d, %v", key, n, err)
	}
}

func TestALostSegmentShowsInEveryTable(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	days := service.Scope{From: "2026-12-22", To: "2026-12-23"}
	states := func() string {
		trend, err := f.Trend(t.Context(), service.TrendRequest{Queries: []string{"signin"}, Scope: days})
		f.must(err)
		overview, err := f.Overview(t.Context(), service.OverviewRequest{Query: "signin", Scope: days})
		f.must(err)
		retention, err := f.Retention(t.Context(), service.RetentionRequest{Start: "signin", Periods: "1", Scope: days})
		f.must(err)
		points, cells := trend.Series[0].Points, retention.Cohorts[0].Cells
		return fmt.Sprint([]service.State{points[0].State, points[1].State, overview.Users.State, cells[0].State, cells[1].State},
			orNull(retention.Mean[1].Rate))
	}
	if got, want := states(), fmt.Sprint("[complete complete complete complete complete]", 2.0/7); got != want {
		t.Errorf("before the loss: %s, want %s", got, want)
	}
	f.lose("{1}:day:2026-12-23:signin")
	if got, want := states(), "[complete missing partial complete missing]null"; got != want {
		t.Errorf("after the loss: %s, want %s", got, want)
	}
}

func TestNoAnalysisOverALostSegmentIsComplete(t *testing.T) {
	t.Parallel()
	redis := redistest.Single(t)
	days := service.Scope{From: "2026-12-22", To: "2026-12-23"}
	requests := []service.Request{
		service.NarrowingRequest{Query: "vip and signin", Scope: days},
		service.OverlapRequest{Queries: []string{"signin", "order"}, Scope: days},
		service.TrendRequest{Queries: []string{"signin"}, Measure: "rolling-7", Scope: service.Scope{From: "yesterday", To: "yesterday"}},
		service.RetentionRequest{Start: "signin", Mode: "on-or-after", Periods: "1", Scope: service.Scope{From: "2026-12-20", To: "2026-12-20"}},
		service.BreakdownRequest{Query: "signin", By: []string{"city"}, Scope: days},
		service.FunnelRequest{Steps: []string{"order", "signin"}, Window: "1", Scope: days},
		service.LifecycleRequest{Query: "signin", Scope: service.Scope{From: "yesterday", To: "yesterday"}},
		service.ExperimentRequest{Arms: []string{"vip", "not vip"}, Goal: "signin", Scope: days},
		service.StickinessRequest{Query: "signin", Scope: days},
		service.StreaksRequest{Query: "signin", Scope: days},
		service.MembersRequest{Query: "signin", Partial: true, Scope: days},
		service.UserRequest{ID: "1000001", To: days.To},
	}
	for i, key := range []string{"{1}:day:2026-12-22:signin", "{1}:index:signin", "{catalog}:name:signin"} {
		f := newFixtureOn(t, redis, fmt.Sprint("store", i))
		f.fill()
		for _, lost := range []bool{false, true} {
			if lost {
				f.lose(key)
			}
			for _, request := range requests {
				result, err := f.Run(t.Context(), request)
				f.must(err)
				if got := result.Summary(); (got.State == service.Complete) == lost || lost && len(got.Notes) == 0 {
					t.Errorf("%s lost: %t, and %T is %s, with the notes %q", key, lost, request, got.State, got.Notes)
				}
			}
		}
	}
}

func TestALostDayIsNoAnswerAboutOneUser(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.lose("{0}:day:2026-12-22:signin")
	contains, err := f.Contains(t.Context(), service.ContainsRequest{Query: "signin[2026-12-22]", User: "1"})
	if f.must(err); contains.Contains != nil || contains.State != service.Missing {
		t.Errorf("contains is %s and %s, want null and missing", orNull(contains.Contains), contains.State)
	}
	calendar, err := f.Calendar(t.Context(), service.CalendarRequest{Event: "signin", User: "1"})
	if f.must(err); fmt.Sprint(calendar.Days, calendar.Missing) != "[2026-12-23] [2026-12-22]" || calendar.State != service.Partial {
		t.Errorf("the calendar is %+v, want the 23rd, with the 22nd missing", calendar)
	}
	_, err = f.FirstFree(t.Context(), service.FirstFreeRequest{Query: "signin[2026-12-22]"})
	f.expectFault(err, fault.Conflict, "cannot be known")

	f.lose("{catalog}:name:order")
	calendar, err = f.Calendar(t.Context(), service.CalendarRequest{Event: "order", User: "1"})
	if f.must(err); calendar.State == service.Complete {
		t.Errorf("the calendar of an event whose days are forgotten is %+v", calendar)
	}
}

func TestATagThatLostASegmentCannotBeClaimed(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.lose("{0}:tag:vip")
	f.expect("vip", "null missing")
	_, err := f.ChangeTag(t.Context(), service.TagChange{Tag: "vip", Add: []service.UserID{"1"}})
	f.expectFault(err, fault.Conflict, "was lost")
}

func TestAWriteTakesUpDataThatOutlivedItsIndex(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.lose("{0}:index:signin")
	signInLate(f)
	f.expect("signin[2026-12-22]", "5 complete")
	f.expect("signin[2026-12-23]", "null missing")
}
