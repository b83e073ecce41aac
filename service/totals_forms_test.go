package service_test

import (
	"fmt"
	"testing"
	"time"

	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/period"
)

// A day's totals go through every stored form: imported beside their set, appended to, folded, and packed again.
func TestTotalsAnswerTheSameInEveryStoredForm(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	const day, users = "2026-12-20", 3000
	batch, err := f.NewBatch(t.Context())
	f.must(err)
	f.must(batch.Keep(service.Keeping{Amounts: []string{"revenue"}, Properties: []string{"platform"}}))
	for user := range int64(users) {
		f.must(batch.Add(service.Occurrence{
			Event: "order", User: fmt.Sprint(user * 7), Day: period.Date(2026, 12, 20),
			Amounts: []*amount.Amount{new(amount.Whole(user))}, Properties: []string{[]string{"ios", "web", ""}[user%3]},
		}))
	}
	f.must(batch.Commit(t.Context(), nil))
	size := func() int64 { return f.redis.Client.StrLen(t.Context(), f.prefix+":{0}:totals:"+day+":order").Val() }
	expect := func(big, twice, ios int) {
		t.Helper()
		f.expect("sum(order["+day+"], revenue) >= 2990", fmt.Sprint(big, " complete"))
		f.expect("times(order["+day+"]) > 1", fmt.Sprint(twice, " complete"))
		f.expect("order{platform = ios}["+day+"]", fmt.Sprint(ios, " complete"))
	}
	expect(10, 0, users/3)
	imported := size()

	const writes = 750
	for range writes {
		_, err := f.Record(t.Context(), service.Event{
			Event: "order", User: "7", Time: day, Amounts: &service.Amounts{"revenue": amount.Whole(4)}, Properties: &service.Properties{"platform": "ios"},
		})
		f.must(err)
	}
	expect(11, 1, users/3+1)
	if size() > imported+writes*30 {
		t.Errorf("the totals have grown from %d to %d bytes, so their blocks were not folded", imported, size())
	}

	live := size()
	f.now = f.now.Add(2 * time.Hour)
	f.must(f.Tidy(t.Context()))
	if size() >= live {
		t.Errorf("packed, the totals take %d bytes, and live they took %d", size(), live)
	}
	expect(11, 1, users/3+1)
	f.must(f.Erase(t.Context(), "7"))
	expect(10, 0, users/3)
	f.must(f.Undo(t.Context(), service.Event{Event: "order", User: "20979", Time: day}))
	expect(9, 0, users/3-1)
}

// importProperty imports one occurrence of signin by each user, with a property and no times.
func (f *fixture) importProperty(property, value string, users int) {
	f.t.Helper()
	batch, err := f.NewBatch(f.t.Context())
	f.must(err)
	f.must(batch.Keep(service.Keeping{Properties: []string{property}}))
	for user := range users {
		f.must(batch.Add(service.Occurrence{Event: "signin", User: fmt.Sprint(user), Day: period.Date(2026, 12, 20), Properties: []string{value}}))
	}
	f.must(batch.Commit(f.t.Context(), nil))
}

func TestAnImportThatLeavesEarlierRowsDoesNotMakeTheirDayWhole(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.importProperty("platform", "ios", 3)
	f.importProperty("version", "5.0", 3)
	f.expect("signin{has(version)}[2026-12-20]", "3 partial")
}

func TestTotalsThatBorrowTheirUsersOutliveTheirIndex(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.importProperty("platform", "ios", 300)
	f.must(f.redis.Client.Del(t.Context(), f.prefix+":{0}:index:signin").Err())
	f.record("signin", "2026-12-20", "999")
	f.expect("signin{platform = ios}[2026-12-20]", "300 complete")
}
