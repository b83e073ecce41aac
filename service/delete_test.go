package service_test

import (
	"slices"
	"strings"
	"testing"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/period"
)

func TestDeletingANameLeavesNoKeyOfIt(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.must(f.SaveAudience(t.Context(), service.Audience{Name: "active", Query: "signin"}))
	f.expectFault(f.Delete(t.Context(), "signin"), fault.Conflict, "used by the saved audience active")
	f.expectFault(f.Delete(t.Context(), "all"), fault.InvalidInput, "every user")
	f.expect("signin[2026-12-22] and city = 北京 and vip", "2 complete")
	for _, name := range []string{"active", "signin", "vip", "city"} {
		f.must(f.Delete(t.Context(), name))
		if left := f.keys("*:" + name); len(left) > 0 {
			t.Errorf("%v are left", left)
		}
		f.expectFault(f.Delete(t.Context(), name), fault.NotFound, name)
	}
	f.tag("signin", "", "7")
	f.move("广州", "2")
	f.expect("signin or city = 广州", "2 complete")
	f.expect("order[2026-12-23]", "2 complete")
}

func TestDeletedDaysAreMissingUntilWrittenAgain(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	target := service.DayRange{Event: "signin", From: "2026-12-01", To: "2026-12-22"}
	days, err := f.StoredDays(t.Context(), target)
	if f.must(err); !slices.Equal(days, []period.Day{period.Date(2026, 12, 22)}) {
		t.Errorf("the days to delete are %v", days)
	}
	f.must(f.DeleteDays(t.Context(), target))
	if left := f.keys("*:2026-12-22*"); len(left) > 0 {
		t.Errorf("%v are left", left)
	}
	f.expect("signin[2026-12-22]", "null missing")
	if notes := f.count("signin[2026-12-22]").Notes; !strings.Contains(notes[0], "was deleted") {
		t.Errorf("the notes are %q", notes)
	}
	f.expect("signin[2026-12-23]", "3 complete")
	f.importDay("signin", period.Date(2026, 12, 22), "9")
	f.expect("signin[2026-12-22]", "1 complete")

	f.expectFault(f.DeleteDays(t.Context(), service.DayRange{Event: "signin", To: "today"}), fault.InvalidInput, "first day")
	f.expectFault(f.DeleteDays(t.Context(), service.DayRange{Event: "vip", From: "today", To: "today"}), fault.InvalidInput, "no days")
}

func TestTheLastImportedDaysAreMissingOnceDeleted(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.importDay("order", period.Date(2026, 3, 4), "1")
	f.importDay("order", period.Date(2026, 12, 3), "1")
	f.must(f.DeleteDays(t.Context(), service.DayRange{Event: "order", From: "2026-03-05", To: "today"}))
	f.expect("order[2026-06]", "null missing")
	f.expect("order[2026-12-03]", "null missing")
	f.expect("order[2026-12-04]", "null future")
	f.expect("order[2026-03-04]", "1 complete")
}

func TestUndoTakesBackOneDay(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	for _, event := range []service.Event{
		{Event: "signin", User: "1", Time: "2026-12-22"}, {Event: "signin", User: "nobody"}, {Event: "unwritten", User: "1"},
	} {
		f.must(f.Undo(t.Context(), event))
	}
	f.expect("signin[2026-12-22]", "3 complete")
	f.expect("signin[2026-12-22T09]", "3 complete")
	f.expect("signin[2026-12-23]", "3 complete")
	f.expect("all", "5 complete")
	first, err := f.Record(t.Context(), service.Event{Event: "signin", User: "1", Time: "2026-12-22"})
	if f.must(err); !first[0] {
		t.Error("a sign-in after its undoing is not the first")
	}
}

func TestErasingLeavesNoTraceOfAUser(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.move("上海", "张三")
	f.importDay("read", period.Date(2026, 12, 1), idsUpTo(9000)...)
	f.must(f.redis.Client.Del(t.Context(), f.prefix+":{0}:day:2026-12-23:order").Err())
	for _, id := range []string{"1", "张三", "张三", "nobody"} {
		f.must(f.Erase(t.Context(), id))
	}
	f.expect("all", "9000 complete")
	f.expect("read[2026-12-01]", "8999 complete")
	f.expect("signin[2026-12-22T09]", "2 complete")
	f.expect("vip or city = 北京", "1 complete")
	f.expect("city = 上海", "1 complete")
	f.expect("order[2026-12-23]", "null missing")
	for _, key := range slices.Concat(f.keys("ids:*"), f.keys("offsets:*")) {
		if fields := f.redis.Client.HKeys(t.Context(), key).Val(); !slices.Equal(fields, []string{""}) {
			t.Errorf("%s still holds %q", key, fields)
		}
	}
	f.record("signin", "", "张三")
	f.expect("signin[ever] and not signin[today]", "3 partial")
}

func TestErasingSaysWhetherAnyoneHadTheID(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	for _, step := range []struct {
		id   string
		want bool
	}{{"1", true}, {"1", false}, {"4", false}, {"5000000", false}, {"张三", true}, {"张三", false}} {
		if stored, err := f.EraseUser(t.Context(), step.id); err != nil || stored != step.want {
			t.Errorf("erasing %s gives %t, %v, want %t", step.id, stored, err, step.want)
		}
	}
}

func TestANameThatIsBeingDeletedIsMissingAndTakesNoOtherDeletion(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.record("signin", "2026-12-22", "1")
	f.must(f.redis.Client.HSet(t.Context(), f.prefix+":{catalog}:name:signin", "deleting", 1).Err())
	f.expect("signin[2026-12-22]", "null missing")
	f.expectFault(f.DeleteDays(t.Context(), service.DayRange{Event: "signin", From: "2026-12-22", To: "2026-12-22"}), fault.Conflict, "being deleted")
}
