package service_test

import (
	"slices"
	"strings"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
)

// totalsHolding lists the keys of totals that have some text.
func (f *fixture) totalsHolding(text string) []string {
	return slices.DeleteFunc(f.keys("*:totals:*"), func(key string) bool {
		return !strings.Contains(f.redis.Client.Get(f.t.Context(), key).Val(), text)
	})
}

func TestErasingLeavesNoRowOfAUser(t *testing.T) {
	t.Parallel()
	server := redistest.Single(t)
	for form, write := range totalsForms {
		t.Run(form, func(t *testing.T) {
			f := newFixtureOn(t, server, form)
			f.do(paying(twoDays[0], payment{"0", 1e9, "pager"}, payment{"ann", 1e12, "pager"}))
			last := write(f)
			if found := f.totalsHolding("pager"); len(found) != 2 {
				t.Fatalf("before the erasures, %q have the users' platform", found)
			}
			f.do(erasing("0"), erasing("ann"))
			if found := f.totalsHolding("pager"); len(found) > 0 {
				t.Errorf("%q still have the users' platform", found)
			}
			// Nothing is left that could hide a row from a question, and the same number comes back.
			f.deleteKeys(f.keys("*:erasures")...)
			f.reopen(server.URL)
			if f.expectNoWrongTotal(last, 0) > 0 {
				t.Error("an answer is not complete")
			}
			f.do(paying(twoDays[0], payment{"0", 3, "ios"}))
			f.expectTotal(revenue, "id in 0..0", "3 complete")
			f.expectNoProblems()
		})
	}
}

func TestDeletingLeavesNoKeyOfTotals(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.do(importingPayments(service.AddTotals, twoDays[0], basket...), paying(twoDays[1], payment{"7", 5, "pager"}), paying(twoDays[1]+1, basket...))
	f.must(f.DeleteDays(t.Context(), service.DayRange{Event: "pay", From: "2026-12-22", To: "2026-12-23"}))
	if left := f.keys("*:2026-12-2[23]:*"); len(left) > 0 {
		t.Errorf("%q are left", left)
	}
	f.expectTotal(revenue, "", "null missing")
	f.do(importingPayments(service.AddTotals, twoDays[0], basket...))
	f.expectTotal(revenue, "", "111111 complete")

	f.do(deleting("pay"))
	if left := f.keys("*:pay"); len(left) > 0 {
		t.Errorf("%q are left", left)
	}
	f.record("pay", "2026-12-22", "7")
	if got, err := f.total(revenue, ""); err == nil {
		t.Errorf("a new event of the same name has the sum %s", got)
	}
}

func TestTotalsLiveAsLongAsTheirDay(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.do(paying(twoDays[0], basket...), importingPayments(service.RefuseChanges, twoDays[1], slices.Concat(payers(300), basket[2:])...))
	f.expectTTL("*:totals:*", 400*fullDay)
	f.must(f.Configure(t.Context(), "pay", service.NameSettings{Keep: new("forever")}))
	for _, key := range f.keys("*:totals:*") {
		if left := f.redis.Client.TTL(t.Context(), key).Val(); left != -1 {
			t.Errorf("%s still expires in %s", key, left)
		}
	}
	f.must(f.Configure(t.Context(), "pay", service.NameSettings{Keep: new("10d")}))
	f.expectTTL("*:totals:*", 10*fullDay)
	f.now = f.now.Add(2 * hour)
	f.do(paying(twoDays[0], basket...), erasing("8"))
	f.expectTTL("{0}:totals:*", 10*fullDay-2*hour)
	f.expectTotal(revenue, "", "222202 complete")

	f.now = f.now.Add(10 * fullDay)
	f.expectTotal(revenue, "", "null missing")
	f.do(paying(twoDays[0], basket[0])) // Redis, by its own clock, still has the old keys
	f.expectTotal(revenue, "", "1 partial")
	f.expectTotal(revenue, "all", "1 partial")
	f.now = f.now.Add(2 * fullDay)
	f.must(f.Configure(t.Context(), "pay", service.NameSettings{Keep: new("1d"), Confirm: true}))
	if left := f.keys("{0}:totals:2026-12-22:*"); len(left) > 0 {
		t.Errorf("%q outlive a shorter lifetime", left)
	}
}

func TestTheFirstAmountRaisesAFormat1Store(t *testing.T) {
	t.Parallel()
	for name, write := range map[string]call{"live": paying(twoDays[0], basket...), "imported": importingPayments(service.AddTotals, twoDays[0], basket...)} {
		t.Run(name, func(t *testing.T) {
			f := thawed(t)
			formats := func() (both string) {
				for _, key := range f.keys("{catalog}:meta*") {
					both += f.redis.Client.HGet(t.Context(), key, "format").Val()
				}
				return both
			}
			if f.record("pay", "2026-12-23", "7"); formats() != "11" {
				t.Fatalf("after a plain write the formats are %s", formats())
			}
			if f.do(write); formats() != "22" {
				t.Errorf("after an amount the formats are %s", formats())
			}
			f.expectTotal(revenue, "", "111111 complete")
			f.expectTotal("sum(pay[2026-12-23], revenue)", "", "null missing")
			f.expect("visit[2026-12-22] and not trial", "2 complete")
		})
	}
}

func TestAUserWhoMayOnlyReadGetsTotalsFromACluster(t *testing.T) {
	t.Parallel()
	f := newFixtureOn(t, redistest.Cluster(t), "rollcall")
	f.do(importingPayments(service.RefuseChanges, twoDays[0], payers(300)...), payingOnce("k", twoDays[0], basket[2:]...))
	f.do(importingPayments(service.AddTotals, twoDays[0], basket[2:]...), erasing("bob"))
	f.tidyLater()
	f.do(paying(twoDays[0], payment{"1", 5, "ios"}))
	f = f.restored(nil)
	f.expectNoProblems()
	f.reopen(f.redis.ReadOnlyURL(t))
	f.expectTotal(revenue, "", "67355 complete")
	f.expectTotal("sum(pay{platform = ios}, revenue) / times(pay)", "id in 1..2", "2 complete")
	f.expect("sum(pay[2026-12-22], revenue) >= 300", "3 complete")
	contains, err := f.Contains(t.Context(), service.ContainsRequest{Query: "times(pay{platform = web}[ever]) = 2", User: "ann"})
	if f.must(err); orNull(contains.Contains) != "true" {
		t.Errorf("whether ann paid twice on the web is %s", orNull(contains.Contains))
	}
	if refused, moved := f.redis.Refused(t), f.redis.Errors(t, "MOVED", "CROSSSLOT"); len(refused) > 0 || moved > 0 {
		t.Errorf("Redis refused %q, and %d commands went to the wrong node", refused, moved)
	}
}
