package service_test

import (
	"testing"
	"time"

	"rollcall/service"
)

func TestAMergeWhereNumbersAreTextIDs(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	var err error
	f.Service, err = f.open(service.Config{Redis: f.redis.URL, Timezone: "Asia/Shanghai", IDs: "text"})
	f.must(err)
	f.do(paying(twoDays[0], payment{"7", 20, "ios"}, payment{"anon:a1", 5, "web"}, payment{"anon:a2", 6, "web"}), linking("a1", "7"), linking("a2", "8"))
	f.do(merging, paying(twoDays[0], payment{"anon:a1", 1, "web"}))
	f.expectUsers("all", "7 8")
	f.expectUsers("sum(pay[2026-12-22], revenue) = 26", "7")
	if keys := f.keys("{0}:*"); len(keys) > 0 {
		t.Errorf("a number was taken for its own offset: %q", keys)
	}
	f.do(erasing("7"))
	f.expectTotal(revenue, "", "6 complete")
	f.expectNoTrace("anon:a1")
	f.expectNoProblems()
}

func TestTheFirstLinkRaisesFormat1(t *testing.T) {
	t.Parallel()
	f := thawed(t)
	upgradable := func() bool {
		upgradable, err := f.Upgradable(t.Context())
		f.must(err)
		return upgradable
	}
	if f.record("visit", "2026-12-24", "anon:a1"); !upgradable() {
		t.Error("an anonymous id without a link raised the store")
	}
	if f.do(linking("a1", "张三")); upgradable() {
		t.Error("a link left the store at format 1")
	}
	f.do(merging)
	f.expectUsers("visit[2026-12-24] and tier = 金", "张三")
	f.expectSampleAnswers()
	f.expectNoProblems()
}

func TestAMergeReachesAnArchiveAndLeavesTheApplicationsKey(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setBits("sign:2026-12-24", 48*hour, 1, 2)
	f.attach("sign", "sign:<yyyy-MM-dd>")
	f.archive("sign")
	f.importDay("sign", christmas-1, "anon:a1", "anon:a2")
	f.do(linking("a1", "1"), linking("a2", "3000000"), merging)
	f.expectUsers("sign[yesterday]", "1 2 3000000")
	if held := f.redis.Client.BitCount(t.Context(), "sign:2026-12-24", nil).Val(); held != 2 {
		t.Errorf("the application's key has %d users, want 2", held)
	}
	f.setBits("sign:2026-12-24", 0, 4)
	f.archive("sign")
	f.deleteKeys("sign:2026-12-24")
	f.reopen(f.redis.URL)
	f.expectUsers("sign[yesterday]", "1 2 3000000 4")
	f.expectNoProblems()
}

func TestAMergeKeepsDeadlinesAndLeavesExpiredDays(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.tag("trial", "7d", "anon:a1")
	f.must(f.Configure(t.Context(), "pay", service.NameSettings{Keep: new("4d")}))
	f.do(paying(twoDays[0], payment{"anon:a1", 5, "web"}))
	f.now = f.now.Add(2 * fullDay)
	f.do(paying(twoDays[1], payment{"anon:a1", 6, "web"}), linking("a1", "3000000"))
	f.now = f.now.Add(3 * fullDay) // by which the first payment has expired
	f.do(merging)
	f.expectUsers("sum(pay[2026-12-23], revenue) = 6 and trial", "3000000")
	f.expectTotal(revenue, "", "null missing")
	if keys := f.keys("{3}:*2026-12-22*"); len(keys) > 0 {
		t.Errorf("the expired day was written to %q", keys)
	}
	for key, most := range map[string]time.Duration{"{3}:totals:2026-12-23:pay": fullDay, "{3}:tag:trial": 2 * fullDay} {
		if left := f.redis.Client.TTL(t.Context(), f.prefix+":"+key).Val(); left <= 0 || left > most {
			t.Errorf("%s has %v left, want up to %v", key, left, most)
		}
	}
}
