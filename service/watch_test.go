package service_test

import (
	"bytes"
	"fmt"
	"maps"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/period"
)

// commands counts the calls of each command since the server's statistics were reset, but for those of the test's own client.
func (f *fixture) commands() map[string]int {
	info, err := f.redis.Client.Info(f.t.Context(), "commandstats").Result()
	f.must(err)
	calls := map[string]int{}
	for line := range strings.Lines(info) {
		if name, rest, found := strings.Cut(strings.TrimPrefix(line, "cmdstat_"), ":calls="); found && name != "config|resetstat" {
			var n int
			_, _ = fmt.Sscanf(rest, "%d", &n)
			calls[name] = n
		}
	}
	return calls
}

// watching returns the same store as another process that watches it.
func (f *fixture) watching() *fixture {
	other := *f
	if other.reopen(f.redis.URL); !other.Watch(f.t.Context()) {
		f.t.Fatal("Redis announces no changes")
	}
	return &other
}

const watched = "signin[2026-12-22..2026-12-23] and vip and city = 北京"

func TestAWatchingProcessChecksItsCacheInOneRoundTrip(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	w := f.watching()
	w.getReady()
	f.must(f.redis.Client.ConfigResetStat(t.Context()).Err())
	w.expect("signin[2026-12-22] and city = 上海", "1 complete")
	if got, want := f.commands(), map[string]int{"ping": 1, "pubsub|numsub": 1}; !maps.Equal(got, want) {
		t.Errorf("a new question about cached data sent %v, want %v", got, want)
	}

	w.expect(watched, "2 complete")
	f.record("signin", "2026-12-23", "2")
	f.must(f.redis.Client.ConfigResetStat(t.Context()).Err())
	if w.expect(watched, "2 complete"); f.commands()["exists"] != 1 {
		t.Errorf("after a write to one name in one segment, a question sent %v", f.commands())
	}
}

func TestAWatchingProcessSeesEveryChange(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	for name, each := range map[string]struct {
		change func(f *fixture)
		want   string
	}{
		"a write":     {func(f *fixture) { f.move("上海", "1") }, "1 complete"},
		"a new value": {func(f *fixture) { f.move("广州", "2"); f.move("深圳", "1") }, "1 complete"},
		"an erasure":  {func(f *fixture) { f.must(f.Erase(ctx, "1000001")) }, "1 complete"},
		"deleted days": {func(f *fixture) {
			f.must(f.DeleteDays(ctx, service.DayRange{Event: "signin", From: "2026-12-22", To: "2026-12-23"}))
		}, "null missing"},
		"a lost set":     {func(f *fixture) { f.deleteKeys(f.prefix + ":{1}:tag:vip") }, "1 partial"},
		"a lost index":   {func(f *fixture) { f.deleteKeys(f.prefix + ":{1}:index:vip") }, "1 partial"},
		"a lost record":  {func(f *fixture) { f.deleteKeys(f.prefix + ":{catalog}:name:vip") }, "0 partial"},
		"an evicted set": {(*fixture).evictDays, "null missing"},
		"a broken feed": {func(f *fixture) {
			f.must(f.redis.Client.ClientKillByFilter(ctx, "type", "pubsub").Err())
			f.move("上海", "1")
		}, "1 complete"},
		"another's store":  {func(f *fixture) { f.refill() }, "1 complete"},
		"an erasure begun": {func(f *fixture) { f.must(f.redis.Client.RPush(ctx, f.prefix+":{0}:erasures", "x:1:0:1").Err()) }, "1 complete"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.fill()
			w := f.watching()
			w.expect(watched, "2 complete")
			w.expect(watched, "2 complete")
			each.change(f)
			f.expect(watched, each.want)
			w.expect(watched, each.want)
		})
	}
}

// evictDays has Redis itself drop every key with a TTL.
func (f *fixture) evictDays() {
	for _, setting := range [][2]string{{"maxmemory-policy", "volatile-random"}, {"maxmemory", "1"}} {
		f.must(f.redis.Client.ConfigSet(f.t.Context(), setting[0], setting[1]).Err())
	}
	redistest.Await(f.t, "the eviction", func() bool { return len(f.keys("*:day:*")) == 0 })
	f.must(f.redis.Client.ConfigSet(f.t.Context(), "maxmemory", "0").Err())
}

// refill empties Redis, which announces no key for that, and restores a backup in which one user has moved.
func (f *fixture) refill() {
	other := newFixture(f.t)
	other.fill()
	other.move("上海", "1")
	var file bytes.Buffer
	f.must(other.Backup(f.t.Context(), &file, nil))
	f.must(f.redis.Flush(f.t.Context()))
	f.must(service.Restore(f.t.Context(), service.Config{Redis: f.redis.URL, Now: f.Home().Now}, bytes.NewReader(file.Bytes()), int64(file.Len()), nil))
}

func TestAWatchingProcessReadsOneByteOfEachPlainDay(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.record("signin", "2026-12-23", idsUpTo(4100)...)
	f.record("signin", "2026-12-24", idsUpTo(4050)...)
	w := f.watching()
	days := func(user string) []period.Day {
		calendar, err := w.Calendar(t.Context(), service.CalendarRequest{Event: "signin", User: user})
		f.must(err)
		return calendar.Days
	}
	days("1")
	f.must(f.redis.Client.ConfigResetStat(t.Context()).Err())
	if got := fmt.Sprint(days("4051")); got != "[2026-12-23]" {
		t.Errorf("the days are %s", got)
	}
	if got, want := f.commands(), map[string]int{"ping": 2, "pubsub|numsub": 2, "getrange": 2}; !maps.Equal(got, want) {
		t.Errorf("a calendar sent %v, want %v", got, want)
	}
}

func TestWhereRedisAnnouncesNothingQuestionsCheckForThemselves(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	for name, url := range map[string]string{
		"a reader":              f.redis.ReadOnlyURL(t),
		"a user without PUBSUB": f.redis.UserURL(t, "mute", "secret", "~*", "&*", "+@all", "-pubsub"),
		"a user without feeds":  f.redis.UserURL(t, "deaf", "secret", "~*", "&*", "+@all", "-client|tracking"),
	} {
		other := *f
		if other.reopen(url); other.Watch(t.Context()) {
			t.Errorf("%s is watching", name)
		}
		f.move("北京", "1")
		other.expect(watched, "2 complete")
		f.move("上海", "1")
		other.expect(watched, "1 complete")
	}
}

// A batch is atomic within a segment, so a question that mixes what it has kept with what it reads must never find a user in one set alone.
func TestAWatchingProcessSeesABatchWholeAndOnceItIsAcknowledged(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	write := func(user int) error {
		id := service.UserID(fmt.Sprint(user))
		events := []service.Event{{Event: "a", User: id}, {Event: "b", User: id}}
		if user%2 == 1 { // only one of the two indexes changes
			events = []service.Event{{Event: "a", User: id, Time: "2026-12-24"}}
		}
		_, err := f.Record(t.Context(), events...)
		return err
	}
	f.must(write(0))
	w := f.watching()
	var (
		acknowledged atomic.Int64
		group        errgroup.Group
	)
	const last = 300
	group.Go(func() (err error) {
		defer acknowledged.Store(last + 1)
		for user := 1; user <= last && err == nil; user++ {
			err = write(user)
			acknowledged.Store(int64(user))
		}
		return err
	})
	for range 3 {
		group.Go(func() error {
			for before := int64(0); before <= last; before = acknowledged.Load() {
				got, err := w.Overlap(t.Context(), service.OverlapRequest{Queries: []string{"a xor b", "a and b"}})
				if err != nil {
					return err
				}
				if torn, both := *got.Sets[0].Count, *got.Sets[1].Count; torn != 0 || both <= before/2 {
					return fmt.Errorf("after user %d, %d users are in one set and %d in both", before, torn, both)
				}
			}
			return nil
		})
	}
	f.must(group.Wait())
}

func TestAWatchingProcessFollowsAFailover(t *testing.T) {
	t.Parallel()
	f := newFixtureOn(t, redistest.Start(t, redistest.Watched), "rollcall")
	f.fill()
	w := f.watching()
	w.expect(watched, "2 complete")
	f.redis.Failover(t, f.prefix)
	redistest.Await(t, "a write to the new master", func() bool {
		return f.UpdateUsers(t.Context(), service.UserUpdate{User: "1", Dimensions: map[string]*string{"city": new("上海")}}) == nil
	})
	w.expect(watched, "1 complete")
}
