package service_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
)

const totalsKey = "{0}:totals:2026-12-22:pay"

// totalsForms writes a day in each of the forms that its totals can have. It returns the last user.
var totalsForms = map[string]func(*fixture) int{
	"live":   func(f *fixture) int { f.do(paying(twoDays[0], payers(30)...)); return 30 },
	"packed": func(f *fixture) int { f.do(paying(twoDays[0], payers(30)...)); f.tidyLater(); return 30 },
	"dense": func(f *fixture) int {
		f.do(importingPayments(service.RefuseChanges, twoDays[0], payers(300)...))
		return 300
	},
}

// totalsDamage is something that befalls a key.
type totalsDamage struct {
	name, key string
	// change gives the key another value. If it is nil the key is lost.
	change func(was string) string
	// losesSum is false where the plain sum may still be known, and so complete.
	losesSum bool
}

func flipped(was string, at int) string { return was[:at] + string([]byte{was[at] ^ 4}) + was[at+1:] }

var totalsDamages = []totalsDamage{
	{"evicted", totalsKey, nil, true},
	{"cut short", totalsKey, func(was string) string { return was[:len(was)-3] }, false},
	{"a bit in the middle", totalsKey, func(was string) string { return flipped(was, len(was)/2) }, false},
	{"no set", "{0}:day:2026-12-22:pay", nil, false},
	{"no index", "{0}:index:pay", nil, true},
	{"no record", "{catalog}:name:pay", nil, true},
	{"no combinations", "{catalog}:combinations:pay", nil, false},
}

// expectNoWrongTotal wants each answer about payers(last), and one later payment, to be right unless it says otherwise.
// It returns how many say so.
func (f *fixture) expectNoWrongTotal(last, late int) (doubted int) {
	f.t.Helper()
	for _, c := range []struct {
		metric, where string
		want          int
	}{
		{revenue, "", last*(last+1)/2 + late},
		{revenue, "id in 3..1000", last*(last+1)/2 - 3},
		{"times(pay)", "id in 3..1000", last - 2},
		{"sum(pay{platform = ios}, revenue)", "", last*last/4 + late},
		{"users(pay{platform != ios})", "", last / 2},
		{"users(pay{not has(platform)})", "", 0},
		{"users(sum(pay, revenue) > 10)", "", last - 10},
	} {
		got, err := f.total(c.metric, c.where)
		if err != nil || !strings.HasSuffix(got, "complete") {
			doubted++
		} else if got != fmt.Sprint(c.want, " complete") {
			f.t.Errorf("%s where %q is %s, and was %d", c.metric, c.where, got, c.want)
		}
	}
	byPlatform, err := f.Breakdown(f.t.Context(), service.BreakdownRequest{
		Metric: revenue, By: []string{"{platform}"}, Scope: service.Scope{From: "2026-12-22", To: "2026-12-22"},
	})
	if err == nil && byPlatform.State == service.Complete && len(byPlatform.Rows) < 2 {
		f.t.Errorf("a complete split by platform has the rows %+v", byPlatform.Rows)
	}
	return doubted
}

func TestNoTotalThatIsLostOrDamagedShowsAsWhole(t *testing.T) {
	t.Parallel()
	server, stores := redistest.Single(t), 0
	for form, write := range totalsForms {
		for _, damage := range totalsDamages {
			t.Run(form+" "+damage.name, func(t *testing.T) {
				stores++
				f := newFixtureOn(t, server, fmt.Sprint("store", stores))
				last := write(f)
				if f.expectNoWrongTotal(last, 0) > 0 {
					t.Fatal("an answer is not complete before the damage")
				}
				if key := f.prefix + ":" + damage.key; damage.change == nil {
					f.lose(damage.key)
				} else {
					f.must(server.Client.Set(t.Context(), key, damage.change(server.Client.Get(t.Context(), key).Val()), redis.KeepTTL).Err())
				}
				f.expectNoWrongTotal(last, 0)
				f.reopen(server.URL)
				f.expectNoWrongTotal(last, 0)
				if got, _ := f.total(revenue, ""); damage.losesSum && strings.HasSuffix(got, "complete") {
					t.Errorf("the sum over a lost day is %s", got)
				}
				if f.check(false).Sound() {
					t.Error("a check finds nothing")
				}

				f.do(paying(twoDays[0], payment{"1", 5, "ios"}))
				f.expectNoWrongTotal(last, 5)
				f.tidyLater()
				f.check(true)
				f.expectNoWrongTotal(last, 5)

				f.must(f.DeleteDays(t.Context(), service.DayRange{Event: "pay", From: "2026-12-22", To: "2026-12-22"}))
				if f.do(importingPayments(service.RefuseChanges, twoDays[0], payers(last)...)); f.expectNoWrongTotal(last, 0) > 0 {
					t.Error("the day is not whole after it was deleted and imported again")
				}
			})
		}
	}
}
