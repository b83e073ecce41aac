package report_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/period"
	"rollcall/service/report"
)

func TestRunsAcrossAClockChange(t *testing.T) {
	t.Parallel()
	redis := redistest.Single(t)
	weekly := func(on int, at string) report.Schedule { return report.Schedule{Every: period.Weekly, On: on, At: at} }
	monthly := func(on int, at string) report.Schedule { return report.Schedule{Every: period.Monthly, On: on, At: at} }
	for i, c := range []struct {
		name, zone string
		schedule   report.Schedule
		saved      string
		// Each run is its time and then the day that it took for today.
		runs []string
	}{
		{"weekly, forward", "Europe/Berlin", weekly(1, "09:00"), "2027-03-20", []string{"2027-03-22 09:00 +0100 2027-03-22", "2027-03-29 09:00 +0200 2027-03-29"}},
		{"weekly, back", "Europe/Berlin", weekly(1, "00:30"), "2027-10-23", []string{"2027-10-25 00:30 +0200 2027-10-25", "2027-11-01 00:30 +0100 2027-11-01"}},
		{"weekly, skipped", "America/New_York", weekly(7, "02:30"), "2027-03-08", []string{"2027-03-14 03:00 -0400 2027-03-14", "2027-03-21 02:30 -0400 2027-03-21"}},
		{"weekly, twice", "America/New_York", weekly(7, "01:30"), "2027-11-01", []string{"2027-11-07 01:30 -0400 2027-11-07", "2027-11-14 01:30 -0500 2027-11-14"}},
		{"weekly, skipped to midnight", "America/Nuuk", weekly(6, "23:30"), "2027-03-22", []string{"2027-03-28 00:00 -0100 2027-03-27", "2027-04-03 23:30 -0100 2027-04-03"}},
		{"monthly, forward", "Australia/Sydney", monthly(1, "00:00"), "2027-09-15", []string{"2027-10-01 00:00 +1000 2027-10-01", "2027-11-01 00:00 +1100 2027-11-01"}},
		{"monthly, back", "Australia/Sydney", monthly(31, "23:59"), "2027-03-15", []string{"2027-03-31 23:59 +1100 2027-03-31", "2027-04-30 23:59 +1000 2027-04-30"}},
		{"the 31st, skipped", "Europe/Berlin", monthly(31, "02:30"), "2030-02-01", []string{
			"2030-02-28 02:30 +0100 2030-02-28", "2030-03-31 03:00 +0200 2030-03-31", "2030-04-30 02:30 +0200 2030-04-30",
		}},
		{"the 31st, twice", "Europe/Berlin", monthly(31, "02:30"), "2027-09-01", []string{
			"2027-09-30 02:30 +0200 2027-09-30", "2027-10-31 02:30 +0200 2027-10-31", "2027-11-30 02:30 +0100 2027-11-30",
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			ctx := t.Context()
			now, err := time.Parse(time.DateOnly, c.saved)
			must(t, err)
			svc, err := service.Open(ctx, service.Config{Redis: redis.URL, Prefix: "clock" + strconv.Itoa(i), Timezone: c.zone, Now: func() time.Time { return now }})
			must(t, err)
			t.Cleanup(func() { _ = svc.Close() })
			_, err = svc.Record(ctx, service.Event{Event: "signin", User: "1"})
			must(t, err)
			reports := report.New(svc)
			saved, err := reports.Create(ctx, "ada", report.Definition{Heading: report.Heading{Title: "Today"}, Analysis: "count", Params: "q=signin", Schedule: &c.schedule})
			must(t, err)
			runsAt := func(at time.Time) []report.Run {
				now = at
				must(t, reports.RunDue(ctx))
				history, err := reports.History(ctx, saved.ID)
				must(t, err)
				return history.Runs
			}
			for made, run := range c.runs {
				cut := strings.LastIndex(run, " ")
				due, err := time.Parse("2006-01-02 15:04 -0700", run[:cut])
				must(t, err)
				expect(t, "runs a second before "+run, len(runsAt(due.Add(-time.Second))), made)
				expect(t, "runs at "+run, len(runsAt(due)), made+1)
				expect(t, "runs two hours after "+run, len(runsAt(due.Add(2*time.Hour))), made+1)
				answer, err := reports.RunAnswer(ctx, saved.ID, due.Unix())
				must(t, err)
				expect(t, "the day of "+run, answer.Result.Summary().To.String(), run[cut+1:])
			}
		})
	}
}

func TestAPassRunsOutAndDoesNotOutliveItsLink(t *testing.T) {
	t.Parallel()
	m := newTeam(t, redistest.Single(t))
	ctx := t.Context()
	link := m.share(m.save(yesterday("Sign-ins")).ID, report.Sharing{Password: "open sesame", Expires: "18h"})
	open := func(after time.Duration, pass string) error {
		m.now = start.Add(after)
		_, err := m.Open(ctx, link.Token, pass)
		return err
	}
	pass, err := m.Unlock(ctx, "client", link.Token, "open sesame")
	must(t, err)
	must(t, open(12*time.Hour-time.Second, pass))
	expectFault(t, open(12*time.Hour, pass), fault.Unauthorized, "needs its password")

	renewed, err := m.Unlock(ctx, "client", link.Token, "open sesame")
	must(t, err)
	newEnd, _, _ := strings.Cut(renewed, ".")
	_, oldProof, _ := strings.Cut(pass, ".")
	expectFault(t, open(12*time.Hour, newEnd+"."+oldProof), fault.Unauthorized, "needs its password")
	must(t, open(18*time.Hour-time.Second, renewed))
	expectFault(t, open(18*time.Hour, renewed), fault.NotFound, "expired")
}
