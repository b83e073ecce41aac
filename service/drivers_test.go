package service_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/period"
)

// recordNewcomers has 100 users register on each of 20, 21 and 22 December. Two days later, the first 40 of each day sign in.
func (f *fixture) recordNewcomers() {
	ids := idsUpTo(300)
	for i := range 3 {
		users, day := ids[100*i:100*i+100], func(offset int) string { return fmt.Sprint("2026-12-", 20+i+offset) }
		f.record("register", day(0), users...)
		f.record("signin", day(1), users[5:45]...)
		f.record("signin", day(2), users[:40]...)
		f.record("app:follow", day(0), users[10:30]...)
		f.record("app:follow", day(1), users[20:50]...)
		f.record("app:crash", day(1), users[38:78]...)
		f.record("tutorial", day(0), users[19:69]...)
		f.record("rare", day(0), users[:9]...)
		f.record("late", day(2), users[:40]...)
	}
	f.tag("app:vip", "", ids[:150]...)
}

func (f *fixture) drivers(params string) *service.DriversResult {
	f.t.Helper()
	return f.answerTo("drivers?start=register&return=signin&offset=2&" + params).(*service.DriversResult)
}

// expectDrivers also follows every number to its users.
func (f *fixture) expectDrivers(r *service.DriversResult, want ...string) {
	f.t.Helper()
	side := func(of service.Retained) string {
		for _, n := range []service.Number{of.Users, of.Retained} {
			if n.Count == nil {
				continue
			}
			counted, err := f.Count(f.t.Context(), n.Who)
			if f.must(err); orNull(counted.Count) != orNull(n.Count) {
				f.t.Errorf("%d leads to %+v, which counts %s", *n.Count, n.Who, orNull(counted.Count))
			}
		}
		return orNull(of.Retained.Count) + "/" + orNull(of.Users.Count)
	}
	got := []string{fmt.Sprint(side(r.Cohort), " ", r.State, " ", r.Counted)}
	for _, d := range slices.Concat(r.Drivers, r.LeftOut) {
		if got = append(got, fmt.Sprint(d.Event, " ", side(d.With), " ", side(d.Without), " ", d.Verdict)); d.IsReturn {
			got[len(got)-1] += " return"
		}
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestDriversRankWhatWasDoneBeforeTheMeasuredDay(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.recordNewcomers()
	r := f.drivers("")
	f.expectDrivers(r, "120/300 complete []",
		"signin 105/120 15/180 higher return", "app:follow 90/120 30/180 higher", "tutorial 63/150 57/150 unclear", "app:crash 6/120 114/180 lower",
		"late 0/0 120/300 too-few", "rare 27/27 93/273 too-few", "register 120/300 0/0 too-few")
	if r.From.String() != "2026-11-23" || r.To.String() != "2026-12-22" {
		t.Errorf("the range is %s to %s, want the last 30 days that can be measured", r.From, r.To)
	}
	f.expectWords(strings.Join(r.Notes, " "), service.DriversCauseNote, "3 events are left out as too small to judge: fewer than 30 users")

	r = f.drivers("from=2026-12-21&where=app:vip&event=app:*&event=app:crash&event=tutorial and not rare")
	f.expectDrivers(r, "40/50 complete [2026-12-21..2026-12-22]",
		"app:crash 2/12 38/38 too-few", "app:follow 30/40 10/10 too-few", "tutorial and not rare 21/31 19/19 too-few")
	f.expectWords(strings.Join(r.Notes, " "), "started in 3 days at the end of the range, since their day 2 is not over")

	f.expectDrivers(f.drivers("from=yesterday"), "null/null future []")
}

func TestDriversTakeNoUnknownDayForZero(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.recordNewcomers()
	f.importDay("imported", period.Date(2026, 12, 21), idsUpTo(100)...)
	f.deleteKeys(f.keys("*:day:2026-12-22:app:crash")...)
	const events = "event=app:*&event=imported&from=2026-12-20&to=2026-12-22"
	r := f.drivers(events)
	f.expectDrivers(r, "120/300 complete []", "app:follow 90/120 30/180 higher", "app:crash null/null null/null unknown", "imported null/null null/null unknown")
	if lost, awaited := r.LeftOut[0].With.Users.State, r.LeftOut[1].With.Users.State; lost != service.Missing || awaited != service.Future {
		t.Errorf("a lost event is %s, and one that is not imported yet is %s", lost, awaited)
	}
	f.expectWords(strings.Join(r.Notes, " "), "2 events are left out, since", "app:crash for 2026-12-22 is gone", "imported ends on 2026-12-21")

	// The cohort in the middle loses its measured day. Those who register again stay in it.
	f.record("register", "2026-12-22", "101", "102")
	f.deleteKeys(f.keys("*:day:2026-12-23:signin")...)
	r = f.drivers("event=app:follow")
	f.expectDrivers(r, "80/200 complete []", "app:follow 60/80 20/120 higher")
	f.expectWords(strings.Join(r.Notes, " "), "started in 1 day of the range", "signin for 2026-12-23 is gone")
	f.expectDrivers(f.drivers("event=app:follow&from=2026-12-20&to=2026-12-21"), "40/100 complete [2026-12-20]", "app:follow 30/40 10/60 higher")
	f.expectDrivers(f.drivers("from=2026-12-21&to=2026-12-21"), "null/null missing []")
}

func TestDriversBoundTheirEvents(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.recordNewcomers()
	batch, err := f.NewBatch(t.Context())
	f.must(err)
	for page := range 1001 {
		for day := period.Date(2026, 12, 20); day <= period.Date(2026, 12, 23); day++ {
			f.must(batch.AddDay(fmt.Sprint("page:", page), fmt.Sprint(1+page%300), day))
		}
	}
	f.must(batch.Commit(t.Context(), nil))

	r := f.drivers("") // more sets than one plan holds
	if len(r.Drivers) != 2 || len(r.LeftOut) != 998 || r.Untried != 8 || r.Drivers[1].Event != "tutorial" || *r.Drivers[1].With.Retained.Count != 63 {
		t.Errorf("%d events are left out and %d untried, beside %+v", len(r.LeftOut), r.Untried, r.Drivers)
	}
	for _, d := range r.LeftOut {
		if strings.HasPrefix(d.Event, "page:") && (*d.With.Users.Count != 1 || *d.Without.Users.Count != 299) {
			t.Fatalf("%s has %d users, and %d without", d.Event, *d.With.Users.Count, *d.Without.Users.Count)
		}
	}
	f.expectWords(strings.Join(r.Notes, " "), "Only 1000 of the 1008 events are tried")
	for _, c := range []struct {
		request      service.DriversRequest
		field, words string
	}{
		{service.DriversRequest{Start: "register", Events: []string{"page:*"}}, "event", "more than 1000 events"},
		{service.DriversRequest{Start: "register", Events: []string{"page:1*"}, Scope: service.Scope{From: "2023-01-01"}}, "event", "more than 103 events"},
		{service.DriversRequest{Start: "register", Events: []string{"rare", "app:vip"}}, "event", "has no event in it"},
		{service.DriversRequest{Start: "register", Events: []string{"rare[yesterday]"}}, "event", "the same in every period"},
		{service.DriversRequest{Start: "register", Events: []string{"shop:*"}}, "event", "shop:"},
		{service.DriversRequest{Start: "register", Events: []string{"funnel(rare, signin, 7d)"}}, "event", "looks at other days"},
		{service.DriversRequest{Start: "register", Events: []string{"rare or signin[last 40d]"}}, "event", "looks at other days"},
		{service.DriversRequest{Start: "register", Offset: "0"}, "offset", "from 1 to 365"},
		{service.DriversRequest{Start: "register[2026-12]", Return: "signin"}, "start", "the same in every period"},
	} {
		_, err := f.Drivers(t.Context(), c.request)
		if err == nil || fault.From(err).Field != c.field || !strings.Contains(err.Error(), c.words) {
			t.Errorf("%+v gives %v, want %q in %s", c.request, err, c.words, c.field)
		}
	}
}

func TestDriversFindTheCausesInTheSampleData(t *testing.T) {
	t.Parallel()
	svc := openForSample(t, service.Config{Redis: redistest.Single(t).URL})
	if err := svc.Generate(t.Context(), service.GenerateRequest{Users: 60_000, Days: 45, Seed: 1}, nil); err != nil {
		t.Fatal(err)
	}
	r, err := svc.Drivers(t.Context(), service.DriversRequest{Start: "register", Return: "signin"})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, d := range r.Drivers[len(r.Drivers)-2:] {
		got = append(got, d.Event, string(d.Verdict))
	}
	if got := fmt.Sprint(r.Drivers[0].Event, " ", r.Drivers[0].Verdict, " ", got); got != "follow higher [tutorial unclear crash lower]" {
		t.Errorf("the first driver and the last two are %s", got)
	}
}
