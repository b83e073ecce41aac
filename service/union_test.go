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
	"rollcall/service/internal/bitmap"
	"rollcall/service/period"
)

// unitedDays lie in three months. With the clock on December 25, upkeep unites those up to the 23rd.
var unitedDays = period.Range{From: period.Date(2026, 10, 27), To: period.Date(2026, 12, 24)}

// importRegulars has 30 users do an event on each of some days, with one more who does it on that day alone: 100 on the first.
func (f *fixture) importRegulars(event string, days period.Range, more ...string) {
	f.t.Helper()
	batch, err := f.NewBatch(f.t.Context())
	f.must(err)
	for day := days.From; day <= days.To; day++ {
		for _, user := range append(idsUpTo(30), service.UserID(fmt.Sprint(100+int(day-days.From)))) {
			f.must(batch.AddDay(event, string(user), day))
		}
		for _, user := range more {
			f.must(batch.AddDay(event, user, day))
		}
	}
	f.must(batch.Commit(f.t.Context(), nil))
}

func newUnited(t *testing.T) *fixture {
	f := newFixture(t)
	f.importRegulars("signin", unitedDays)
	f.must(f.Tidy(t.Context()))
	return f
}

// unions lists the keys of the first segment's unions, by their parts.
func (f *fixture) unions() string {
	keys := append(f.keys("{0}:month:*"), f.keys("{0}:history:*")...)
	for i, key := range keys {
		keys[i] = strings.TrimSuffix(strings.TrimPrefix(key, f.prefix+":{0}:"), ":signin")
	}
	slices.Sort(keys)
	return strings.Join(keys, " ")
}

const allUnions = "history month:2026-10 month:2026-11 month:2026-12"

func (f *fixture) expectUnions(want string) {
	f.t.Helper()
	if got := f.unions(); got != want {
		f.t.Errorf("the unions are %q, want %q", got, want)
	}
}

// expectFetches checks a count in a new process, and how many sets it reads.
func (f *fixture) expectFetches(q, want string, sets uint64) {
	f.t.Helper()
	f.reopen(f.redis.URL)
	if f.expect(q, want); f.CacheUse().Misses != sets {
		f.t.Errorf("%s read %d sets, want %d", q, f.CacheUse().Misses, sets)
	}
}

func (f *fixture) inAUnion(user uint32) bool {
	return slices.ContainsFunc(strings.Fields(f.unions()), func(part string) bool {
		members, err := bitmap.Decode([]byte(f.redis.Client.Get(f.t.Context(), f.prefix+":{0}:"+part+":signin").Val()))
		f.must(err)
		return members.Contains(user)
	})
}

func TestAUnionIsReadInPlaceOfItsDaysWhileTheyAreUnchanged(t *testing.T) {
	t.Parallel()
	f := newUnited(t)
	f.expectUnions(allUnions)
	f.expectFetches("signin[2026-11]", "60 complete", 1)
	f.expectFetches("signin[2026-10-01..yesterday]", "89 complete", 3) // the history, this month, and yesterday
	f.expectFetches("first(signin)[yesterday]", "1 complete", 3)
	f.expectFetches("signin[2026-11-02..2026-11-30]", "59 complete", 29)

	f.record("signin", "2026-11-10", "999")
	f.expectFetches("signin[2026-10-01..yesterday]", "90 complete", 1+30+2)
	f.must(f.Tidy(t.Context()))
	f.expectFetches("signin[2026-10-01..yesterday]", "90 complete", 3)

	f.deleteKeys(f.prefix + ":{0}:day:2026-10-27:signin")
	f.expectFetches("signin[2026-10-01..yesterday]", "89 partial", 4+1+2)

	f.now = f.now.AddDate(0, 0, 1) // the month's union is a day behind
	f.expectFetches("signin[2026-12-01..2026-12-24]", "54 complete", 2)
}

func TestAUnionThatIsLostOrWrongHarmsNoAnswerAndIsBuiltAgain(t *testing.T) {
	t.Parallel()
	f := newUnited(t)
	key := f.prefix + ":{0}:month:2026-11:signin"
	for harm, do := range map[string]func(){
		"lost":      func() { f.deleteKeys(key) },
		"cut short": func() { f.must(f.redis.Client.Set(t.Context(), key, "\x00\x00\x01", 0).Err()) },
	} {
		do()
		f.reopen(f.redis.URL)
		f.expect("signin[2026-11]", "60 complete")
		if problems := f.check(true).Problems; len(problems) != 1 || !problems[0].Repaired {
			t.Errorf("with a union %s, a check finds %+v", harm, problems)
		}
		f.must(f.Tidy(t.Context()))
		f.expectFetches("signin[2026-11]", "60 complete", 1)
	}
	f.deleteKeys(key)
	f.must(f.Tidy(t.Context()))
	f.expectUnions(allUnions)

	var others []uint32
	for user := range uint32(60) {
		others = append(others, 5000+user)
	}
	f.must(f.redis.Client.Set(t.Context(), key, bitmap.FromList(others).Packed(), 0).Err())
	if problems := f.check(true).Problems; len(problems) != 1 {
		t.Errorf("with as many other users in a union, a check finds %+v", problems)
	}
	f.expectNoProblems()
}

func TestNoUserOutlivesTheirDayInAUnion(t *testing.T) {
	t.Parallel()
	f := newUnited(t)
	ctx := t.Context()
	// The undo leaves the user in unions that are stale.
	f.must(f.Undo(ctx, service.Event{Event: "signin", User: "100", Time: "2026-10-27"}))
	for _, user := range []uint32{100, 7} {
		if !f.inAUnion(user) {
			t.Fatalf("%d is in no union", user)
		}
		if f.must(f.Erase(ctx, fmt.Sprint(user))); f.inAUnion(user) {
			t.Errorf("%d is in a union after the erasure", user)
		}
	}
	f.expect("signin[ever]", "87 complete")

	f.must(f.Tidy(ctx))
	f.deleteKeys(f.prefix + ":{0}:index:signin")
	if f.must(f.Erase(ctx, "8")); f.inAUnion(8) {
		t.Error("a user is in a union that has outlived its index")
	}
	f.check(true)

	f.must(f.Tidy(ctx))
	f.must(f.DeleteDays(ctx, service.DayRange{Event: "signin", From: "2026-11-05", To: "2026-11-05"}))
	f.expectUnions("month:2026-10 month:2026-12")

	f.must(f.Tidy(ctx))
	f.must(f.Configure(ctx, "signin", service.NameSettings{Keep: new("10d"), Confirm: true}))
	f.expectUnions("")
	f.must(f.Tidy(ctx))
	if left := f.redis.Client.TTL(ctx, f.prefix+":{0}:history:signin").Val(); left > 10*24*time.Hour || left < 9*24*time.Hour {
		t.Errorf("the history has %v left, and its days 10 days", left)
	}
	f.now = f.now.AddDate(0, 0, 11)
	f.must(f.Tidy(ctx))
	f.expectUnions("")
	if fields := f.redis.Client.HLen(ctx, f.prefix+":{0}:index:signin").Val(); fields != 2 {
		t.Errorf("once all has expired the index has %d fields", fields)
	}
}

func TestAnErasureAtAnyStepOfUnitingLeavesTheUserInNoUnion(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	relay := f.redis.Relay(t)
	slow, err := f.open(service.Config{Redis: relay.URL})
	f.must(err)
	for at := int64(1); !t.Failed(); at++ {
		f.must(f.redis.Flush(t.Context()))
		f.importRegulars("signin", period.Range{From: period.Date(2026, 12, 1), To: period.Date(2026, 12, 4)})
		var commands atomic.Int64
		relay.Before(func(string) {
			if commands.Add(1) == at {
				if err := f.Erase(context.Background(), "7"); err != nil {
					t.Error(err)
				}
			}
		})
		_, err := slow.Upgrade(t.Context(), nil)
		if f.must(err); commands.Load() < at {
			f.expectUnions("month:2026-12")
			return
		}
		if f.inAUnion(7) {
			t.Errorf("an erasure before command %d left the user in a union", at)
		}
	}
}

func TestNoUnionIsStoredThatWouldNotHalveTheReading(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	batch, err := f.NewBatch(t.Context())
	f.must(err)
	for user := range 300 {
		f.must(batch.AddDay("signin", fmt.Sprint(7*user), period.Date(2026, 12, 1+user%10)))
	}
	f.must(batch.Commit(t.Context(), nil))
	f.must(f.Tidy(t.Context()))
	f.expectUnions("")
	f.expectFetches("signin[2026-12-01..2026-12-10]", "300 complete", 10)

	f.must(f.redis.Client.ConfigResetStat(t.Context()).Err())
	_, err = f.Upgrade(t.Context(), nil)
	if f.must(err); f.commands()["mget"] != 0 {
		t.Error("the next round read the days again")
	}
}
