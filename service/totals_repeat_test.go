package service_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"rollcall/service"
)

// basket lies in three segments. Each amount is a digit of its own in any sum.
var basket = []payment{
	{"7", 1, "ios"}, {"8", 10, "ios"}, {"1000001", 100, "web"}, {"1000002", 1000, "ios"}, {"ann", 10_000, "web"}, {"bob", 100_000, "ios"},
}

func stopping(_ *fixture, stop func()) { stop() }

func TestAWriteOfAmountsThatWasStoppedAndIsRepeatedCountsOnce(t *testing.T) {
	t.Parallel()
	day := twoDays[0]
	for name, c := range map[string]struct {
		setUp, write call
		want         string
	}{
		"a keyed batch": {paying(day, basket...), payingOnce("k", day, basket...), "222222 complete"},
		"an import":     {importingPayments(service.RefuseChanges, day, basket[:3]...), importingPayments(service.RefuseChanges, day, basket...), "111111 complete"},
		"adding":        {paying(day, basket...), importingPayments(service.AddTotals, day, basket...), "222222 complete"},
		"overwriting":   {paying(day, slices.Concat(basket, basket)...), importingPayments(service.OverwriteTotals, day, basket...), "111111 complete"},
	} {
		t.Run(name, func(t *testing.T) {
			beforeEachCommand(t, c.setUp, c.write, stopping, func(f *fixture, _ error) {
				f.do(c.write)
				f.expectTotal(revenue, "", c.want)
				f.expectTotal(revenue, "pay", c.want)
			})
		})
	}
}

func TestAKeyedBatchThatMeetsAnErasureDoublesNoSumAndLosesNobodyElses(t *testing.T) {
	t.Parallel()
	batch := payingOnce("k", twoDays[0], basket...)
	// Everyone is known, so that there is something to erase.
	setUp := paying(twoDays[1], basket...)
	for _, erased := range []payment{basket[2], basket[4]} {
		erase := erasing(erased.user)
		verify := func(f *fixture, _ error) {
			f.forgetAnswers()
			f.do(batch)
			got, err := f.total(revenue, "")
			if got != "111111 complete" && got != fmt.Sprint(111_111-erased.revenue, " complete") {
				f.t.Errorf("the sum is %s, %v; want each payment once, with or without that of %s", got, err, erased.user)
			}
			f.expectTotal(revenue, "all", got)
		}
		t.Run("erasing "+erased.user+" during the batch", func(t *testing.T) {
			beforeEachCommand(t, setUp, batch, func(f *fixture, _ func()) { f.try(erase) }, verify)
		})
		t.Run("erasing "+erased.user+" after it was stopped", func(t *testing.T) {
			beforeEachCommand(t, setUp, batch, stopping, func(f *fixture, err error) {
				f.do(erase)
				verify(f, err)
			})
		})
		t.Run("the batch and a repeat while erasing "+erased.user, func(t *testing.T) {
			beforeEachCommand(t, setUp, erase, func(f *fixture, _ func()) {
				f.try(batch)
				f.forgetAnswers()
				f.try(batch)
			}, verify)
		})
		t.Run("a repeat while erasing "+erased.user, func(t *testing.T) {
			beforeEachCommand(t, inTurn(setUp, batch), erase, func(f *fixture, _ func()) {
				f.forgetAnswers()
				f.try(batch)
			}, verify)
		})
	}
}

// The plain write may or may not have been counted, but it has no revenue.
func TestAWriteThatBeganBeforeTheEventCountedLosesNoSum(t *testing.T) {
	t.Parallel()
	day := twoDays[0]
	plainImport := func(day int, users ...string) call {
		return importing(func(batch *service.Batch, user string) error { return batch.AddDay("pay", user, twoDays[day]) }, users...)
	}
	plainWrite := func(ctx context.Context, svc *service.Service) (string, error) {
		_, err := svc.Record(ctx, service.Event{Event: "pay", User: "2", Time: day.String()})
		return "", err
	}
	// The plain user comes early in a dense set, so a column in the set's order would be off by one.
	amounts := importingPayments(service.RefuseChanges, day, slices.Delete(payers(300), 1, 2)...)
	verifySums := func(f *fixture, err error) {
		f.must(err)
		for where, want := range map[string]string{"": "45148 ", "id in 2..4": "7 "} {
			if got, err := f.total(revenue, where); !strings.HasPrefix(got, want) {
				f.t.Errorf("the sum where %q is %s, %v; want %s", where, got, err, want)
			}
		}
		f.expect("pay[2026-12-22]", "300 complete")
	}
	for name, plain := range map[string]call{"import": plainImport(0, "2"), "write": plainWrite} {
		verify := func(f *fixture, err error) {
			verifySums(f, err)
			// An import cannot know of a live write that is under way, and may take the day for complete without it.
			if times, _ := f.total("times(pay)", ""); name == "import" && strings.HasSuffix(times, "complete") && times != "300 complete" {
				f.t.Errorf("times is %s, of 300 occurrences", times)
			}
		}
		t.Run("amounts during a plain "+name, func(t *testing.T) {
			beforeEachCommand(t, plainImport(1, "1"), plain, func(f *fixture, _ func()) { f.try(amounts) }, verify)
		})
		t.Run("a plain "+name+" during amounts", func(t *testing.T) {
			beforeEachCommand(t, plainImport(1, "1"), amounts, func(f *fixture, _ func()) { f.try(plain) }, verify)
		})
	}
}
