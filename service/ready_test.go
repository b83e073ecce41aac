package service_test

import (
	"bytes"
	"context"
	"fmt"
	"strconv"
	"testing"
	"time"

	"rollcall/service"
	"rollcall/service/internal/backend"
	"rollcall/service/internal/ready"
	"rollcall/service/internal/store"
	"rollcall/service/period"
	"rollcall/service/report"
)

// setBytes is the size of a full segment, in Redis and in the cache.
const setBytes = 125_000

// everyOther is a segment that no encoding makes smaller.
func everyOther() []byte { return bytes.Repeat([]byte{0x55}, setBytes) }

func (f *fixture) importFull(event string, from, to period.Day) {
	f.t.Helper()
	batch, err := f.NewBatch(f.t.Context())
	f.must(err)
	for day := from; day <= to; day++ {
		f.must(batch.AddBitmap(event, day, everyOther()))
	}
	f.must(batch.Commit(f.t.Context(), nil))
}

func (f *fixture) setFull(name string, from, to period.Day, ttl time.Duration) {
	f.t.Helper()
	for day := from; day <= to; day++ {
		f.must(f.redis.Client.Set(f.t.Context(), name+":"+day.String(), everyOther(), ttl).Err())
	}
}

// grown is how much a figure of Redis's statistics grows during some work.
func (f *fixture) grown(figure string, work func()) int {
	f.t.Helper()
	read := func() int {
		n, err := strconv.Atoi(f.redis.Client.InfoMap(f.t.Context(), "stats").Item("Stats", figure))
		f.must(err)
		return n
	}
	before := read()
	work()
	return read() - before
}

// expectSetsRead checks how many full segments Redis sends during some work.
func (f *fixture) expectSetsRead(what string, want int, work func()) {
	f.t.Helper()
	if got := f.grown("total_net_output_bytes", work) / setBytes; got != want {
		f.t.Errorf("%s read %d sets, want %d", what, got, want)
	}
}

func (f *fixture) getReady(questions ...service.Request) {
	f.t.Helper()
	f.must(f.GetReady(f.t.Context(), questions...))
}

// missed is how many segments a question has to fetch.
func (f *fixture) missed(q string) uint64 {
	f.t.Helper()
	before := f.CacheUse().Misses
	f.count(q)
	return f.CacheUse().Misses - before
}

func (f *fixture) expectCached(queries ...string) {
	f.t.Helper()
	for _, q := range queries {
		if missed := f.missed(q); missed > 0 {
			f.t.Errorf("%s fetched %d segments", q, missed)
		}
	}
}

func (f *fixture) reopenWith(config service.Config) {
	f.t.Helper()
	var err error
	config.Redis = f.redis.URL
	f.Service, err = f.open(config)
	f.must(err)
}

// cacheOf has room for so many full segments.
func cacheOf(sets int64) service.Config { return service.Config{CacheSize: sets * (setBytes + 1000)} }

func TestANewQuestionFetchesNothingOnceReady(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.getReady() // of a store that has nothing yet
	f.fill()
	f.record("order", "2026-10-01", "2")
	f.setBits("sign:2026-12-24", 0, 1, 2, 1_000_001)
	f.setBits("os:ios", 0, 1)
	f.setBits("paid", 0, 1, 3)
	for name, pattern := range map[string]string{"sign": "sign:<yyyy-MM-dd>", "os": "os:<value>", "paid": "paid"} {
		f.attach(name, pattern)
	}
	f.reopen(f.redis.ReadOnlyURL(t))
	f.getReady(service.CountRequest{Query: "no_such_name"})
	if use := f.CacheUse(); use.Hits+use.Misses > 0 {
		t.Errorf("getting ready counted as %d hits and %d misses", use.Hits, use.Misses)
	}
	const q = "signin[2026-12-22] and order[2026-12-23] and sign[yesterday] and vip and paid and city = 北京 and os = ios"
	f.expectCached(q, "not vip")
	f.expect(q, "1 complete")
	if f.missed("order[2026-10-01] and vip") == 0 {
		t.Error("a day of three months ago was loaded")
	}
	if refused := f.redis.Refused(t); len(refused) > 0 {
		t.Errorf("Redis refused %q", refused)
	}
}

func TestTheUnionsOfRecentDaysAreReadyToo(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.importFull("read", christmas-24, christmas-20)
	f.must(f.Tidy(t.Context()))
	f.expectSetsRead("a round, with all and the month,", 7, func() { f.getReady() })
	f.expectCached("read[2026-12]")
}

func TestASmallCacheGetsTheNewestDaysOfEachEventOnce(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.importFull("a", christmas-106, christmas-101) // data that stopped long ago
	f.importFull("b", christmas-106, christmas-101)
	f.reopenWith(cacheOf(8))
	f.expectSetsRead("the first round", 5, func() { f.getReady() })
	f.expectSetsRead("the second round", 0, func() { f.getReady() })
	f.expectCached("not a[today-101d] and b[today-101d] and a[today-102d] and b[today-102d]")
}

func TestANewDayEntersAFullCacheAndLeavesMostOfIt(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.importFull("old", christmas-112, christmas-101)
	f.importFull("new", christmas-8, christmas-1)
	f.reopenWith(cacheOf(12))
	const old = "old[today-112d..today-101d]"
	f.count(old)
	f.expectSetsRead("a round in a full cache", 3, func() { f.getReady() })
	f.expectSetsRead("the next round", 0, func() { f.getReady() })

	f.importFull("new", christmas, christmas)
	f.now = f.now.Add(fullDay)
	f.expectSetsRead("a round on the next day", 3, func() { f.getReady() })
	f.expectCached("not new[yesterday] and new[today-2d]")
}

func TestGettingReadyKeepsWellWithinTheSourceRate(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setFull("large", christmas-1, christmas-1, 0) // which would take minutes
	f.setBits("small", 0, 1, 2)
	f.attach("large", "large:<yyyy-MM-dd>")
	f.attach("all", "small")
	f.tag("vip", "", "1")
	f.reopenWith(service.Config{SourceRate: 1000})
	f.expectSetsRead("a round", 0, func() { f.getReady(service.CountRequest{Query: "large[yesterday] and vip"}) })
	f.expectCached("not vip")
}

func TestTheHomeDashboardIsCountedBeforeItIsOpened(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.importFull("read", christmas-104, christmas-101)
	f.importFull("order", christmas-1, christmas-1)
	reports := report.New(f.Service)
	saved, err := reports.Create(t.Context(), "ada", report.Definition{
		Heading: report.Heading{Title: "Autumn"}, Analysis: "retention", Params: "start=read&periods=3&from=today-104d&to=today-101d",
	})
	f.must(err)
	dashboard, err := reports.CreateDashboard(t.Context(), "ada", report.Layout{Heading: saved.Heading, Tiles: []report.Tile{{Report: saved.ID}}})
	f.must(err)
	f.must(reports.SetHomePage(t.Context(), dashboard.ID))

	questions, err := reports.HomeQuestions(t.Context())
	f.must(err)
	f.getReady(questions...)

	before := f.CacheUse()
	_, err = reports.Show(t.Context(), report.Subject{Kind: report.DashboardKind, ID: dashboard.ID})
	f.must(err)
	if after := f.CacheUse(); after.Misses != before.Misses || after.Hits != before.Hits+1 {
		t.Errorf("the cache went from %+v to %+v, want one hit for the counts of the one segment", before, after)
	}
}

func TestStayingReadyBeginsWithARoundAndEndsWithItsContext(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	ctx, stop := context.WithCancel(t.Context())
	f.StayReady(ctx, func(context.Context) ([]service.Request, error) {
		stop()
		return []service.Request{service.CountRequest{Query: "vip"}}, nil
	}, func(job string, err error) { t.Errorf("%s: %v", job, err) })
	f.expectCached("signin[2026-12-22] and vip")
}

// watcher is another process, whose looks at the store the test makes itself.
type watcher struct {
	*fixture
	watch  *ready.Watch
	rounds int
}

func (f *fixture) newWatcher() *watcher {
	b, err := backend.Open(f.t.Context(), backend.Options{
		StoreURL: f.redis.URL, CacheSize: 100 * setBytes,
		Store: store.Options{Prefix: f.prefix, Now: func() time.Time { return f.now }, Limits: store.Limits{Names: 100, Values: 100}},
	})
	f.must(err)
	f.t.Cleanup(func() { _ = b.Close() })
	w := &watcher{fixture: f}
	w.watch = ready.New(b, f.Run).Watch(func(context.Context) ([]service.Request, error) {
		w.rounds++
		return nil, nil
	})
	return w
}

func (w *watcher) look() {
	w.t.Helper()
	w.now = w.now.Add(ready.LookEvery)
	w.must(w.watch.Look(w.t.Context()))
}

func TestARoundFollowsAnImportMidnightAndANewListing(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.importFull("read", christmas-2, christmas-2)
	w := f.newWatcher()
	f.expectSetsRead("the start", 2, w.look)
	if commands := f.grown("total_commands_processed", w.look); commands > 10 || w.rounds != 1 {
		t.Errorf("a look at an unchanged store took %d commands, and makes %d rounds", commands, w.rounds)
	}
	f.importFull("read", christmas-1, christmas-1)
	f.expectSetsRead("an import of a day", 1, w.look)
	f.importFull("order", christmas-1, christmas-1)
	f.expectSetsRead("an import of an event", 1, w.look)

	f.now = f.now.Add(12*hour - time.Minute)
	f.setFull("sign", christmas, christmas, 0)
	f.attach("sign", "sign:<yyyy-MM-dd>")
	f.expectSetsRead("an attached key of today, which is never cached,", 0, w.look)
	f.now = f.now.Add(time.Minute)
	f.expectSetsRead("midnight, for the key and for all,", 2, w.look)
	f.expectSetsRead("the next look", 0, w.look)
	f.now = f.now.Add(5 * time.Minute)
	f.expectSetsRead("the end of a listing", 2, w.look)
}

func TestLiveWritesMakeFewRounds(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.record("signin", "", "0")
	w := f.newWatcher()
	const looks = 24 // two minutes
	for i := range looks {
		f.record("signin", "", service.UserID(strconv.Itoa(i)))
		w.look()
	}
	if w.rounds != 1 {
		t.Errorf("writes to today's set made %d rounds, want only the first", w.rounds)
	}
	for i := range looks {
		f.record(fmt.Sprint("page:", i), "", "1")
		w.look()
	}
	if w.rounds > 7 {
		t.Errorf("a new name at each look made %d rounds in two minutes", w.rounds-1)
	}
}

func TestARoundLooksAtFewOfManyNames(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	events := []service.Event{{Event: "a_longer_name", User: "1"}, {Event: "order", User: "1"}}
	for i := range 600 {
		events = append(events, service.Event{Event: fmt.Sprint("a:", i), User: "1"})
	}
	_, err := f.Record(t.Context(), events...)
	f.must(err)
	if commands := f.grown("total_commands_processed", func() { f.getReady() }); commands > len(events) {
		t.Errorf("a round took %d commands", commands)
	}
	f.expectCached("a_longer_name and order")
}

func TestAStoreThatStaysUnreadableIsReportedOnce(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.record("signin", "", "1")
	w := f.newWatcher()
	meta := f.keys("*meta")[0]
	for range 2 {
		f.must(f.redis.Client.HSet(t.Context(), meta, "restoring", "1").Err())
		if w.watch.Look(t.Context()) == nil {
			t.Error("the first failure was not reported")
		}
		w.look()
		f.must(f.redis.Client.HDel(t.Context(), meta, "restoring").Err())
		w.look()
	}
}
