package service_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
)

func (f *fixture) check(repair bool) *service.CheckResult {
	f.t.Helper()
	result, err := f.Check(f.t.Context(), repair, nil)
	f.must(err)
	return result
}

// expectFilled checks what fill wrote, and that its text id is still the same user.
func (f *fixture) expectFilled() {
	f.t.Helper()
	f.expect("signin[2026-12-22] and not vip", "2 complete")
	f.expect("signin[2026-12-23] and order[2026-12-23] and city = 北京", "2 complete")
	f.record("signin", "2026-12-22T09:00:00+08:00", "张三")
	f.tag("new", "", "李四")
	f.expect("signin[2026-12-22]", "4 complete")
	f.expect("new and signin[2026-12-22]", "0 complete")
	members, err := f.Members(f.t.Context(), service.MembersRequest{Query: "signin[2026-12-22]"})
	if f.must(err); strings.Join(members.Members, " ") != "1 2 1000001 张三" || members.Timezone != "Asia/Shanghai" {
		f.t.Errorf("the members are %+v", members)
	}
}

func TestCheckMendsWhatCanBeDerived(t *testing.T) {
	t.Parallel()
	redis := redistest.Single(t)
	for i, pattern := range []string{
		"{catalog}:meta", "{catalog}:meta-copy", "{catalog}:names", "{catalog}:buckets", "{catalog}:name:signin", "{catalog}:name:city",
		"{catalog}:name:all", "ids:*", "offsets:*", "{0}:index:city", "{0}:index:order", "*:index:all",
	} {
		t.Run(pattern, func(t *testing.T) {
			f := newFixtureOn(t, redis, "p"+string(rune('a'+i)))
			f.fill()
			f.move("上海", "张三") // a name that lacks a segment cannot be known to have lost none
			if problems := f.check(true).Problems; len(problems) > 0 {
				t.Fatalf("a sound store has %+v", problems)
			}
			f.must(redis.Client.Del(t.Context(), f.keys(pattern)...).Err())
			var err error
			f.Service, err = f.open(service.Config{Redis: redis.URL})
			f.must(err)
			keys := len(f.keys("*"))
			if f.check(false).Sound() || len(f.keys("*")) != keys {
				t.Error("a check without repair found nothing, or wrote")
			}
			if result := f.check(true); !result.Sound() || len(result.Problems) == 0 {
				t.Errorf("the repair gave %+v", result)
			}
			if problems := f.check(false).Problems; len(problems) > 0 {
				t.Errorf("%+v are left", problems)
			}
			f.expectFilled()
		})
	}
}

func TestAUserIsNotEnrolledTwiceAfterTheDictionaryLosesThem(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.must(f.redis.Client.Del(t.Context(), f.keys("ids:*")...).Err())
	_, err := f.Record(t.Context(), service.Event{Event: "signin", User: "张三"})
	f.expectFault(err, fault.Unavailable, "rollcall check")
	_, err = f.Contains(t.Context(), service.ContainsRequest{Query: "signin[ever]", User: "张三"})
	f.expectFault(err, fault.Unavailable, "rollcall check")

	f.must(f.redis.Client.Del(t.Context(), f.keys("offsets:*")...).Err())
	if f.check(true).Sound() {
		t.Error("a user whom nothing names was not reported")
	}
	f.record("signin", "", "张三")
	f.expect("all", "6 partial")
}

func TestCheckLeavesLostDataMissing(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.must(f.redis.Client.Del(t.Context(), f.prefix+":{0}:day:2026-12-23:order").Err())
	f.must(f.redis.Client.Append(t.Context(), f.prefix+":{0}:tag:vip", "\x00\x00\x09").Err())
	if result := f.check(true); result.Sound() || len(result.Problems) != 2 {
		t.Errorf("got %+v, want two problems", result)
	}
	f.expect("order[2026-12-23]", "null missing")
	f.expect("vip", "3 partial")
}

func TestABackupRestoresIntoAClusterUnderAnotherPrefix(t *testing.T) {
	t.Parallel()
	from := newFixture(t)
	from.fill()
	var file bytes.Buffer
	from.reopen(from.redis.ReadOnlyURL(t))
	from.must(from.Backup(t.Context(), &file, nil))

	to := newFixtureOn(t, redistest.Cluster(t), "other")
	restore := func(data []byte) error {
		config := service.Config{Redis: to.redis.URL, Prefix: to.prefix, Now: from.Home().Now}
		return service.Restore(t.Context(), config, bytes.NewReader(data), int64(len(data)), nil)
	}
	flipped := bytes.Clone(file.Bytes())
	flipped[len(flipped)/2] ^= 1
	to.expectFault(restore(flipped), fault.InvalidInput, "damaged")
	to.expectFault(restore(file.Bytes()[:file.Len()-1]), fault.InvalidInput, "cut short")
	to.expectFault(restore([]byte("user,date\n")), fault.InvalidInput, "not a backup")
	to.must(restore(file.Bytes()))
	to.expectFault(restore(file.Bytes()), fault.Conflict, "not empty")
	if problems := to.check(false).Problems; len(problems) > 0 {
		t.Errorf("the restored store has %+v", problems)
	}
	to.expectFilled()
}

// restored is a new store with a backup of this one.
func (f *fixture) restored(meanwhile func(done, total int)) *fixture {
	f.t.Helper()
	var file bytes.Buffer
	f.must(f.Backup(f.t.Context(), &file, meanwhile))
	to := newFixtureOn(f.t, f.redis, f.prefix+"-copy")
	config := service.Config{Redis: to.redis.URL, Prefix: to.prefix, Now: f.Home().Now}
	f.must(service.Restore(f.t.Context(), config, bytes.NewReader(file.Bytes()), int64(file.Len()), nil))
	return to
}

func TestAnEmptyStoreIsRestoredAsANewOne(t *testing.T) {
	t.Parallel()
	to := newFixture(t).restored(nil)
	if keys := to.keys("*"); len(keys) > 0 {
		t.Errorf("the store has %q", keys)
	}
	to.fill()
	to.expectFilled()
}

func TestABackupIsSoundThoughWritesGoOn(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.tag("doomed", "", "1")
	to := f.restored(func(done, _ int) {
		user := service.UserID(fmt.Sprint("late", done))
		f.record("signin", "2026-12-23", user, service.UserID(fmt.Sprint(done, "000002")))
		f.move(fmt.Sprint("town", done), user)
		f.tag(fmt.Sprint("tag", done), "", user)
		if done == 1 {
			f.must(f.Delete(t.Context(), "doomed"))
		}
	})
	if problems := to.check(false).Problems; len(problems) > 0 || len(to.keys("*doomed*")) > 0 {
		t.Errorf("the copy has %+v and %q", problems, to.keys("*doomed*"))
	}
	// signin was read after city, doomed and order, and every user in it can be named.
	to.expectRows(service.MembersRequest{Query: "signin[2026-12-23] and not id in 0..9999999"}, "\nlate1\nlate2\nlate3\n")
	to.expectFilled()
}

func TestAStoppedDeletionIsReportedAndLeftOutOfABackup(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.must(f.redis.Client.HSet(t.Context(), f.prefix+":{catalog}:name:order", "deleting", "1").Err())
	f.must(f.redis.Client.Del(t.Context(), f.prefix+":{0}:day:2026-12-23:order").Err())
	if problems := f.check(true).Problems; len(problems) != 1 || !strings.Contains(problems[0].Message, "delete it again") {
		t.Errorf("the check found %+v", problems)
	}
	to := f.restored(nil)
	if keys := to.keys("*order*"); len(keys) > 0 || !to.check(false).Sound() {
		t.Errorf("the copy has %q and %+v", keys, to.check(false))
	}
	to.expect("signin[2026-12-22] and not vip", "2 complete")
}

func TestCheckStartsTheCounterOfAStoreWithNoNames(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.must(f.SetTimezone(t.Context(), "Asia/Shanghai"))
	f.must(f.redis.Client.Del(t.Context(), f.prefix+":{catalog}:meta").Err())
	f.check(true)
	f.tag("vip", "", "张三")
	f.expect("vip", "1 complete")
}

func TestAFullRedisLetsDataBeDeleted(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.must(f.redis.Client.ConfigSet(t.Context(), "maxmemory", "1").Err())
	_, err := f.Record(t.Context(), service.Event{Event: "signin", User: "1"})
	f.expectFault(err, fault.Unavailable, "is full")
	f.must(f.DeleteDays(t.Context(), service.DayRange{Event: "signin", From: "2026-12-22", To: "2026-12-22"}))
	f.must(f.Delete(t.Context(), "order"))
	f.expect("signin[2026-12-22]", "null missing")
	f.expect("signin[2026-12-23]", "3 complete")
}
