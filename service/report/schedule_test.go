package report_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service/fault"
	"rollcall/service/period"
	"rollcall/service/report"
)

func TestTimesOfASchedule(t *testing.T) {
	t.Parallel()
	day := func(at string) report.Schedule { return report.Schedule{Every: period.Daily, At: at} }
	for _, c := range []struct {
		name, zone  string
		schedule    report.Schedule
		after, want string
	}{
		{"skipped in the west", "America/New_York", day("02:30"), "2027-03-13", "03-13 02:30 EST, 03-14 03:00 EDT, 03-15 02:30 EDT"},
		{"skipped in the east", "Europe/Berlin", day("02:30"), "2027-03-27", "03-27 02:30 CET, 03-28 03:00 CEST, 03-29 02:30 CEST"},
		{"repeated in the west", "America/New_York", day("01:30"), "2027-11-06", "11-06 01:30 EDT, 11-07 01:30 EDT, 11-08 01:30 EST"},
		{"repeated in the east", "Europe/Berlin", day("02:30"), "2027-10-30", "10-30 02:30 CEST, 10-31 02:30 CEST, 11-01 02:30 CET"},
		{"after a change", "America/New_York", day("09:00"), "2027-03-13", "03-13 09:00 EST, 03-14 09:00 EDT, 03-15 09:00 EDT"},
		{"no midnight", "America/Havana", day("00:00"), "2027-03-12", "03-13 00:00 CST, 03-14 01:00 CDT, 03-15 00:00 CDT"},
		{"Sundays", "UTC", report.Schedule{Every: period.Weekly, On: 7, At: "23:59"}, "2026-12-25", "12-27 23:59 UTC, 01-03 23:59 UTC, 01-10 23:59 UTC"},
		{"short months", "UTC", report.Schedule{Every: period.Monthly, On: 31, At: "09:00"}, "2027-02-01", "02-28 09:00 UTC, 03-31 09:00 UTC, 04-30 09:00 UTC"},
		{"a leap year", "UTC", report.Schedule{Every: period.Monthly, On: 30, At: "09:00"}, "2028-01-31", "02-29 09:00 UTC, 03-30 09:00 UTC, 04-30 09:00 UTC"},
	} {
		zone, err := time.LoadLocation(c.zone)
		must(t, err)
		at, err := time.ParseInLocation(time.DateOnly, c.after, zone)
		must(t, err)
		var times []string
		for range 3 {
			at = c.schedule.Next(at, zone)
			times = append(times, at.Format("01-02 15:04 MST"))
		}
		expect(t, c.name, strings.Join(times, ", "), c.want)
	}
}

// daily freezes yesterday's sign-ins every morning.
func daily(keep int) report.Definition {
	definition := yesterday("Sign-ins")
	definition.Schedule = &report.Schedule{Every: period.Daily, At: "09:00", Keep: keep}
	return definition
}

// scheduleAgo saves a daily report as if that had been done some days before start.
func (m *team) scheduleAgo(days, keep int) report.Report {
	m.now = start.AddDate(0, 0, -days)
	defer func() { m.now = start }()
	return m.save(daily(keep))
}

// history spells each run, newest first, as its day of the month and its count.
func (m *team) history(id string) (runs, failure string) {
	m.t.Helper()
	history, err := m.History(m.t.Context(), id)
	must(m.t, err)
	var words []string
	for _, run := range history.Runs {
		answer, err := m.RunAnswer(m.t.Context(), id, run.Scheduled)
		must(m.t, err)
		outcome := "failed"
		if run.Failure == "" {
			outcome = fmt.Sprint(counted(m.t, answer))
		}
		words = append(words, fmt.Sprint(time.Unix(run.Scheduled, 0).UTC().Day(), ":", outcome))
	}
	return strings.Join(words, " "), history.Failure
}

// expectRuns checks the history, and that its failure has some words, or that there is none.
func (m *team) expectRuns(id, want, failureWords string) {
	m.t.Helper()
	runs, failure := m.history(id)
	expect(m.t, "the runs", runs, want)
	if !strings.Contains(failure, failureWords) || (failure == "") != (failureWords == "") {
		m.t.Errorf("the failure is %q, want %q", failure, failureWords)
	}
}

func TestSchedules(t *testing.T) {
	t.Parallel()
	onBoth(t, map[string]func(*testing.T, *team){
		"missed": missedRunsAreMadeUp, "failures": failuresShowUntilMended, "refused": badSchedulesAreRefused,
	})
}

func missedRunsAreMadeUp(t *testing.T, m *team) {
	ctx, id := t.Context(), m.scheduleAgo(9, 3).ID
	for range 2 {
		must(t, m.RunDue(ctx))
		m.expectRuns(id, "25:3 24:2 23:1", "")
	}
	m.signIn("2026-12-24", "4")
	m.now = start.Add(21*time.Hour - time.Second)
	must(t, m.RunDue(ctx))
	m.expectRuns(id, "25:3 24:2 23:1", "")
	m.now = m.now.Add(time.Second)
	must(t, m.RunDue(ctx))
	m.expectRuns(id, "26:0 25:3 24:2", "")
	expect(t, "answers kept", m.redis.Client.HLen(ctx, m.prefix+":{reports}:answers:"+id).Val(), 3)

	must(t, m.Delete(ctx, id))
	expect(t, "runs are kept without their report", m.exists("{reports}:runs:"+id) || m.exists("{reports}:answers:"+id), false)
}

func failuresShowUntilMended(t *testing.T, m *team) {
	ctx, mended, stopped := t.Context(), m.scheduleAgo(1, 3), m.scheduleAgo(1, 3)
	must(t, m.service.Delete(ctx, "signin"))
	must(t, m.RunDue(ctx))
	m.expectRuns(mended.ID, "25:failed", "signin")

	_, err := m.Update(ctx, "ada", stopped.ID, stopped.Version, yesterday("No longer scheduled"))
	must(t, err)
	m.signIn("2026-12-25", "1")
	m.now = start.AddDate(0, 0, 1)
	must(t, m.RunDue(ctx))
	m.expectRuns(mended.ID, "26:1 25:failed", "")
	m.expectRuns(stopped.ID, "25:failed", "")
}

func badSchedulesAreRefused(t *testing.T, m *team) {
	for words, schedule := range map[string]report.Schedule{
		"day, week or month": {Every: "hour", At: "09:00"},
		"not a time of day":  {Every: period.Daily, At: "24:00"},
		"from 1 to 7":        {Every: period.Weekly, At: "09:00", On: 8},
		"from 1 to 400":      {Every: period.Daily, At: "09:00", Keep: 401},
	} {
		definition := yesterday("Sign-ins")
		definition.Schedule = &schedule
		_, err := m.Create(t.Context(), "ada", definition)
		expectFault(t, err, fault.InvalidInput, words)
	}
}

func TestARunThatAFullRedisRefusesStaysDue(t *testing.T) {
	t.Parallel()
	m := newTeam(t, redistest.Single(t))
	ctx, id := t.Context(), m.scheduleAgo(1, 3).ID
	must(t, m.redis.Client.ConfigSet(ctx, "maxmemory", "1").Err())
	expectFault(t, m.RunDue(ctx), fault.Unavailable, "memory")
	m.expectRuns(id, "", "memory")
	must(t, m.redis.Client.ConfigSet(ctx, "maxmemory", "0").Err())
	must(t, m.RunDue(ctx))
	m.expectRuns(id, "25:3", "")
}
