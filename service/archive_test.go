package service_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/internal/attach"
)

func TestAnArchiveOutlivesItsKeys(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setBits("sign:2026-12-20", 0, 5)
	f.setBits("sign:2026-12-23", 48*hour, 1, 2, 3_000_000)
	f.setBits("sign:2026-12-24", 48*hour, 2)
	f.setBits("sign:2026-12-25", 48*hour, 2)
	f.attach("sign", "sign:<yyyy-MM-dd>")
	f.archive("sign")
	f.must(f.Erase(t.Context(), "1"))
	f.setBits("sign:2026-12-24", 0, 8)
	f.must(f.Tidy(t.Context()))
	f.must(f.redis.Client.Del(t.Context(), "sign:2026-12-20", "sign:2026-12-23", "sign:2026-12-24", "sign:2026-12-25").Err())
	f.now = f.now.Add(fullDay)
	for range 2 {
		f.expect("sign[2026-12-20]", "1 partial")
		f.expect("sign[2026-12-22]", "null missing")
		f.expect("sign[2026-12-23]", "2 complete")
		f.expect("sign[2026-12-24]", "2 complete")
		f.expect("sign[2026-12-25]", "1 partial")
		if attached, _ := f.Attachments(t.Context()); len(attached) > 0 {
			f.must(f.Detach(t.Context(), "sign"))
		}
	}
}

func TestADayWhoseKeyWentBeforeItWasOverStaysPartial(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.record("stored", "", "9")
	for _, name := range []string{"sign", "stored"} {
		f.setBits(name+":2026-12-24", 0, 1)
		f.setBits(name+":2026-12-25", 0, 1, 9)
		f.attach(name, name+":<yyyy-MM-dd>")
		f.archive(name)
		f.deleteKeys(name + ":2026-12-25")
		f.setBits(name+":2026-12-26", 0, 1)
	}
	f.now = f.now.Add(fullDay)
	f.must(f.Tidy(t.Context()))
	f.expect("sign[yesterday]", "2 partial")
	f.expect("stored[yesterday]", "2 partial")
}

func TestAKeyThatVanishesDuringArchivingIsNotWhole(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setBits("sign:2026-12-24:0", 48*hour, 1)
	f.setBits("sign:2026-12-24:1", 48*hour, 1)
	f.attach("sign", "sign:<yyyy-MM-dd>:<segment>")
	_, err := f.Archive(t.Context(), "sign", func(int, int) { f.deleteKeys("sign:2026-12-24:1") })
	f.must(err)
	f.deleteKeys("sign:2026-12-24:0")
	f.expect("sign[yesterday]", "1 partial")
}

func TestANameOfAFamilyHasZerosOnceItsKeysAreGone(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setBits("uv:rare:2026-12-24", 48*hour, 1)
	f.setBits("uv:home:2026-12-25", 48*hour, 1)
	f.attach("uv", "uv:<name>:<yyyy-MM-dd>")
	f.archive("uv")
	f.deleteKeys("uv:rare:2026-12-24")
	f.now = f.now.Add(fullDay)
	f.must(f.Tidy(t.Context()))
	f.deleteKeys("uv:home:2026-12-25")
	f.expect("uv:rare[yesterday]", "0 complete")
	f.expect("uv:home[yesterday]", "1 complete")
}

func TestALateWriteThatKeepsTheCountIsTakenInByTheNextDay(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setBits("sign:2026-12-24", 0, 1)
	f.attach("sign", "sign:<yyyy-MM-dd>")
	f.archive("sign")
	f.must(f.Tidy(t.Context()))
	f.deleteKeys("sign:2026-12-24")
	f.setBits("sign:2026-12-24", 0, 2)
	f.now = f.now.Add(fullDay)
	f.must(f.Tidy(t.Context()))
	f.expect("sign[2026-12-24]", "2 complete")
}

func TestAnImportGoesIntoTheArchive(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setBits("sign:2026-12-24", 48*hour, 1, 2)
	f.setBits("sign:2026-12-25", 48*hour, 1)
	f.attach("sign", "sign:<yyyy-MM-dd>")
	f.importDay("sign", christmas-5, "1", "张三")
	f.importDay("sign", christmas-1, "2", "3")
	for range 2 {
		f.expect("sign[2026-12-20]", "2 complete")
		f.expect("sign[2026-12-21]", "null missing")
		f.expect("sign[yesterday]", "3 complete")
		f.expect("sign", "1 partial")
		f.archive("sign")
	}
	if held := f.redis.Client.BitCount(t.Context(), "sign:2026-12-24", nil).Val(); held != 2 {
		t.Errorf("the application's key has %d users, want 2", held)
	}
}

func TestArchivingBringsNoErasedUserBack(t *testing.T) {
	t.Parallel()
	for _, when := range []string{"before", "during"} {
		f := newFixture(t)
		f.setBits("sign:2026-12-24:0", 0, 1, 2, 3)
		f.setBits("sign:2026-12-24:13800", 0, 138_000, 5)
		for _, user := range []string{"1", "2", "3", "张三", "李四"} {
			f.setBits("u:"+user+":202612", 0, 23)
		}
		f.attach("sign", "sign:<yyyy-MM-dd>:<segment>")
		f.attach("u", "u:<user>:<yyyyMM>")
		erase := func(int, int) {
			for _, id := range []string{"3", "1", "张三", "13800138000"} {
				f.must(f.Erase(t.Context(), id))
			}
		}
		if when == "before" {
			erase(0, 0)
			erase = nil
		}
		for _, name := range []string{"sign", "u"} {
			_, err := f.Archive(t.Context(), name, erase)
			f.must(err)
		}
		for q, want := range map[string]string{"sign[yesterday]": "2\n13800000005\n", "u[yesterday]": "2\n李四\n"} {
			if got := f.export(service.MembersRequest{Query: q}, "txt"); got != want {
				t.Errorf("erased %s archiving, %s has %q, want %q", when, q, got, want)
			}
		}
		f.now = f.now.Add(2 * fullDay)
		f.setBits("u:张三:202612", 0, 25)
		f.archive("u")
		f.expectContains("u[yesterday]", "张三", "true")
	}
}

func TestIDsPastTheNumericOnesCountOnceArchived(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setBits("sign:2026-12-24:0", 0, 1)
	f.setBits("sign:2026-12-24:4294", 0, 967_295, 967_296)
	f.setBits("sign:2026-12-24:1800000000000", 0, 42)
	f.record("order", "2026-12-24", "张三", "4294967296")
	f.attach("sign", "sign:<yyyy-MM-dd>:<segment>")
	f.expect("sign[yesterday]", "2 partial")
	f.expectNote("sign[yesterday]", "only an event's archive")
	f.expect("sign[yesterday] and order[yesterday]", "0 partial")
	f.archive("sign")
	f.expect("sign[yesterday]", "4 complete")
	f.expect("sign[yesterday] and order[yesterday]", "1 complete")
	f.expectContains("sign[yesterday]", "1800000000000000042", "true")
}

func TestUpkeepArchivesAgainBeforeAKeyExpires(t *testing.T) {
	t.Parallel()
	for name, each := range map[string]struct{ later, ttl time.Duration }{
		"a last call": {0, 22 * time.Second},
		"midnight":    {12*hour - time.Second, hour},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			f.now = f.now.Add(each.later)
			f.setBits("sign:2026-12-23", 0, 1)
			f.setBits("sign:2026-12-24", 0, 1)
			_, err := f.Attach(t.Context(), service.Attachment{Name: "sign", Pattern: "sign:<yyyy-MM-dd>", Archive: true})
			f.must(err)
			f.setBits("sign:2026-12-23", each.ttl)
			ctx, stop := context.WithCancel(t.Context())
			stopped := make(chan struct{})
			defer func() { stop(); <-stopped }()
			go func() {
				defer close(stopped)
				f.Upkeep(ctx, func(job string, err error) { t.Errorf("%s: %v", job, err) })
			}()
			segments := func() int { return len(f.keys("*:index:sign")) }
			redistest.Await(t, "the first run", func() bool { return f.redis.Client.HExists(ctx, f.prefix+":{0}:index:sign", "20261224").Val() })
			f.setBits("sign:2026-12-24", 0, 1_000_000)
			redistest.Await(t, "a run well before the usual one", func() bool { return segments() == 2 })
		})
	}
}

// upkeepRun is one of the runs that Upkeep makes.
func (f *fixture) upkeepRun() {
	f.t.Helper()
	f.must(f.Tidy(attach.Recurring(f.t.Context())))
}

func TestUpkeepReadsAnUnchangedArchiveAFewDaysAtATime(t *testing.T) {
	t.Parallel()
	for name, ttl := range map[string]time.Duration{"keys that stay": 0, "keys that expire": 100 * hour} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			f.now = f.now.Add(-12 * hour) // midnight
			f.setFull("sign", christmas-3, christmas-1, ttl)
			f.attach("sign", "sign:<yyyy-MM-dd>")
			f.archive("sign")
			// Two late writes while no server runs, of which the second keeps the count.
			f.setBits("sign:2026-12-22", 0, 0)
			f.must(f.redis.Client.SetRange(t.Context(), "sign:2026-12-24", 0, "\xAA").Err())
			// The audit reads keys too, so it is left to another process.
			f.must(f.redis.Client.Set(t.Context(), f.Home().Store.LockKey("audit"), "another", hour).Err())
			f.reopen(f.redis.URL)
			expectKeysRead := func(what string, want int, work func()) {
				t.Helper()
				if got := f.keysRead(work); got != want {
					t.Errorf("%s read %d keys, want %d", what, got, want)
				}
			}
			expectKeysRead("a new server", 1, f.upkeepRun)
			f.expect("sign[2026-12-22]", "500001 complete")

			total := 0
			for range 23 { // the rest of the day
				f.now = f.now.Add(hour)
				read := f.keysRead(f.upkeepRun)
				if total += read; read > 1 {
					t.Errorf("the run at %v read %d keys", f.now, read)
				}
			}
			if total != 2 {
				t.Errorf("the day's later runs read %d keys, want each of the other two once", total)
			}
			f.expect("sign[2026-12-24]", "500004 complete")

			f.setBits("sign:2026-12-23", 30*time.Minute)
			expectKeysRead("a run before a key expires", 1, f.upkeepRun)
		})
	}
}

// keysRead counts the reads of the keys sign:* during some work. A key of one segment takes one.
func (f *fixture) keysRead(work func()) (calls int) {
	f.t.Helper()
	f.must(f.redis.Client.Do(f.t.Context(), "config", "set", "slowlog-log-slower-than", "0", "slowlog-max-len", "10000").Err())
	f.must(f.redis.Client.Do(f.t.Context(), "slowlog", "reset").Err())
	work()
	log, err := f.redis.Client.SlowLogGet(f.t.Context(), -1).Result()
	f.must(err)
	for _, entry := range log {
		if entry.Args[0] == "getrange" && strings.HasPrefix(entry.Args[1], "sign:") {
			calls++
		}
	}
	return calls
}
