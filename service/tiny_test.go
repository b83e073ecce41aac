package service_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"rollcall/service"
	"rollcall/service/period"
)

func (f *fixture) expectDayKeys(want int) {
	f.t.Helper()
	if keys := f.keys("*:day:*"); len(keys) != want {
		f.t.Errorf("the days have the keys %q, want %d", keys, want)
	}
}

func (f *fixture) tidyLater() {
	f.t.Helper()
	f.now = f.now.Add(2 * time.Hour)
	f.must(f.Tidy(f.t.Context()))
}

func TestATinySetOfAClosedDayHasNoKey(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.record("page", "2026-12-23", idsUpTo(19)...)
	f.record("page", "2026-12-24", idsUpTo(20)...)
	f.record("page", "2026-12-25", "1")
	f.tidyLater()
	f.expectDayKeys(2)
	if encoding := f.redis.Client.ObjectEncoding(t.Context(), f.prefix+":{0}:index:page").Val(); encoding != "listpack" {
		t.Errorf("with the largest tiny set the index is a %s", encoding)
	}
	f.expectFetches("page[2026-12-23] and page[today]", "1 partial", 1)
	f.restored(nil).expect("page[2026-12-23] and page[2026-12-24]", "19 complete")

	first, err := f.Record(t.Context(), service.Event{Event: "page", User: "19", Time: "2026-12-23"}, service.Event{Event: "page", User: "50", Time: "2026-12-23"})
	if f.must(err); first[0] || !first[1] {
		t.Errorf("a late write says that the users were new: %v", first)
	}
	f.expectDayKeys(3)
	f.must(f.Erase(t.Context(), "1"))
	f.tidyLater()
	f.expectDayKeys(0)
	f.expect("page[2026-12-23] or page[2026-12-24]", "20 complete")
	f.expectNoProblems()
}

func TestTheAuditShowsWhatAnEventOfTinySetsCosts(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for day := 18; day <= 24; day++ {
		f.record("page", fmt.Sprint("2026-12-", day), "1", "2")
	}
	f.tidyLater()
	groups := f.audit().Groups
	at := slices.IndexFunc(groups, func(g service.KeyGroup) bool { return g.Name == "page" })
	if at < 0 || groups[at].Keys != 1 || groups[at].Bytes < 7*15 || orNull(groups[at].Growth) != "21" {
		t.Errorf("the audit has %+v", groups)
	}
}

func TestAnErasureReachesATinySetThatHasExpired(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	const user = 0x0A0B0C
	f.record("page", "2026-12-23", service.UserID(fmt.Sprint(user)))
	f.tidyLater()
	stored := func() bool {
		return strings.Contains(fmt.Sprint(f.redis.Client.HVals(t.Context(), f.prefix+":{0}:index:page").Val()), "\x0A\x0B\x0C")
	}
	if f.now = f.now.AddDate(2, 0, 0); !stored() {
		t.Fatal("the index does not have the user")
	}
	if f.must(f.Erase(t.Context(), fmt.Sprint(user))); stored() {
		t.Error("the index still has the user")
	}
	f.expect("page[2026-12-23]", "null missing")
}

func TestATinySetThatIsCutShortReadsAsLost(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.record("page", "2026-12-23", "1", "2")
	f.tidyLater()
	index := f.prefix + ":{0}:index:page"
	entry := f.redis.Client.HGet(t.Context(), index, "20261223").Val()
	for _, length := range []int{len(entry) - 1, 5, 2} {
		f.must(f.redis.Client.HSet(t.Context(), index, "20261223", entry[:length]).Err())
		if f.expect("page[2026-12-23]", "null missing"); f.check(false).Sound() {
			t.Errorf("a check finds nothing wrong with an entry of %d bytes", length)
		}
	}
}

// A set moves between its key and the index before each command of a reader in turn, once or there and back.
func TestAReaderMissesNoSetThatMovesUnderIt(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	relay := f.redis.Relay(t)
	later := f.now.Add(2 * time.Hour)
	packer, err := service.Open(t.Context(), service.Config{Redis: f.redis.URL, Now: func() time.Time { return later }})
	f.must(err)
	defer packer.Close()
	pack := func() error { _, err := packer.Upgrade(context.Background(), nil); return err }
	unpack := func() error {
		_, err := f.Record(context.Background(), service.Event{Event: "page", User: "1", Time: "2026-12-23"})
		return err
	}
	f.record("page", "2026-12-23", "1", "2")
	f.record("page", "2026-12-25", "2", "3")
	for name, read := range map[string]func(*fixture){
		"count":   func(slow *fixture) { slow.expect("page[2026-12-23] xor page[today]", "2 partial") },
		"members": func(slow *fixture) { slow.expectRows(service.MembersRequest{Query: "page[2026-12-23]"}, "\n1\n2\n") },
		"backup": func(slow *fixture) {
			to := slow.restored(nil)
			to.expect("page[2026-12-23]", "2 complete")
			to.deleteKeys(to.keys("*")...)
		},
	} {
		for _, moves := range [][]func() error{{unpack, pack, unpack}, {pack, unpack, pack}} {
			for at, reached := int64(1), true; reached && !t.Failed(); at++ {
				f.must(moves[0]())
				slow := *f
				relay.Before(nil)
				slow.reopen(relay.URL)
				var commands atomic.Int64
				relay.Before(func(command string) {
					if command != "mget" && command != "hmget" && command != "exists" && command != "hgetall" {
						return
					}
					if n := commands.Add(1) - at + 1; n > 0 && n < int64(len(moves)) {
						if err := moves[n](); err != nil {
							t.Error(err)
						}
					}
				})
				if read(&slow); t.Failed() {
					t.Errorf("that was the %s, with %d moves from command %d", name, len(moves)-1, at)
				}
				reached = commands.Load() >= at
				f.must(slow.Close())
			}
		}
	}
}

func TestAQuestionAboutThousandsOfTinySetsLeavesOutWhoIsBeingErased(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	batch, err := f.NewBatch(t.Context())
	f.must(err)
	for set := range 2010 {
		for _, user := range []int{7, 8 + set%2} {
			f.must(batch.AddDay(fmt.Sprint("page:", set/201), fmt.Sprint(user), period.Date(2026, 12, 24)-period.Day(set%201)))
		}
	}
	f.must(batch.Commit(t.Context(), nil))
	f.must(f.redis.Client.RPush(t.Context(), f.prefix+":{0}:erasures", "x:7:0:7").Err())
	f.expect("page:*[2026-06-01..2026-12-24]", "2 complete")
}

func TestAShorterLifetimeTakesTinySetsAwayAtOnceAlsoOnAFullRedis(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.record("page", "2026-12-20", "1")
	f.now = f.now.AddDate(0, 0, 5)
	f.record("page", "2026-12-29", "1")
	f.tidyLater()
	f.must(f.redis.Client.ConfigSet(t.Context(), "maxmemory", "1").Err())
	f.must(f.Configure(t.Context(), "page", service.NameSettings{Keep: new("2d"), Confirm: true}))
	f.must(f.redis.Client.ConfigSet(t.Context(), "maxmemory", "0").Err())
	if fields := fmt.Sprint(f.redis.Client.HKeys(t.Context(), f.prefix+":{0}:index:page").Val()); strings.Contains(fields, "20261220") {
		t.Errorf("the index has %s", fields)
	}
	f.expect("page[2026-12-29]", "1 complete")
	f.now = f.now.AddDate(0, 0, 3)
	f.expect("page[2026-12-29]", "null missing")
}

func TestATinySetThatAnOlderRollcallWroteOverIsMergedBack(t *testing.T) {
	t.Parallel()
	for name, mend := range map[string]func(*fixture){
		"upkeep":  (*fixture).tidyLater,
		"erasure": func(f *fixture) { f.must(f.Erase(t.Context(), "9")) },
	} {
		f := newFixture(t)
		f.record("page", "2026-12-23", "1", "2")
		f.tidyLater()
		index, client := f.prefix+":{0}:index:page", f.redis.Client
		tiny := client.HGet(t.Context(), index, "20261223").Val()
		f.must(client.HDel(t.Context(), index, "20261223").Err())
		f.record("page", "2026-12-23", "3")
		f.must(client.HSet(t.Context(), index, "20261223", tiny).Err())
		mend(f)
		if f.expect("page[2026-12-23]", "3 complete"); client.HLen(t.Context(), index).Val() != 3 {
			t.Errorf("after %s the index has %q", name, client.HKeys(t.Context(), index).Val())
		}
	}
}

func TestHundredsOfNamesAreReadAsOfOneInstant(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	var pages []service.Event
	for n := range 200 {
		pages = append(pages, service.Event{Event: fmt.Sprintf("page:%03d", n), User: "1"})
	}
	_, err := f.Record(t.Context(), pages...)
	f.must(err)
	relay := f.redis.Relay(t)
	slow := *f
	slow.reopen(relay.URL)
	var commands atomic.Int64
	relay.Before(func(command string) {
		if n := commands.Add(1); command == "hmget" && n%16 == 0 {
			user := service.UserID(fmt.Sprint(n))
			if _, err := f.Record(context.Background(), service.Event{Event: "page:000", User: user}, service.Event{Event: "page:199", User: user}); err != nil {
				t.Error(err)
			}
		}
	})
	got, err := slow.Breakdown(t.Context(), service.BreakdownRequest{Query: "page:*", By: []string{service.ByName}})
	if f.must(err); *got.Rows[0].Count != *got.Rows[1].Count || *got.Rows[0].Count == 1 {
		t.Errorf("two names that were written together have %d and %d users", *got.Rows[0].Count, *got.Rows[1].Count)
	}
}
