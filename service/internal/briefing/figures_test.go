package briefing_test

import (
	"slices"
	"strings"
	"testing"

	"rollcall/locale"
	"rollcall/service"
	"rollcall/service/importer"
	"rollcall/service/internal/letter"
)

const (
	revenue       = "sum(order,revenue)"
	usersOn24     = "24 ▲ 4.3% on the day · ▲ 41.2% on the week · complete" // against 23 and 17
	buyersOn24    = "6 ▲ 20.0% on the day · ▲ 50.0% on the week · complete" // against 5 and 4
	payRateOn24   = "25.0% ▲ 3.3 points on the day · ▲ 1.5 points on the week · complete"
	datedUsers    = "24 24 Dec · ▲ 4.3% on the day · ▲ 41.2% on the week · complete"
	twoCohorts    = "retention?start=signin&return=order&periods=1&from=today-3d&to=today-2d"
	unchangedOn24 = " 24 Dec · flat on the day · flat on the week · complete"
)

// figureCases has the figures of questions about a shop, worked out from its description.
var figureCases = []struct {
	name, question string
	want           []string
}{
	{"a count", "count?q=signin&to=yesterday", []string{"Users " + usersOn24}},
	{"today is not compared, but yesterday is", "count?q=signin", []string{"Users 25 unfinished", "Users " + datedUsers}},
	{"so is a period in the query", "count?q=signin[today]", []string{"Users 25 unfinished", "Users " + datedUsers}},
	{"and the finished days of this week", "count?q=signin&to=this+week", []string{"Users 25 unfinished", "Users 24 21 – 24 Dec 2026 · ▲ 41.2% on the week · complete"}},
	{"fixed days that are not over", "count?q=signin&to=2026-12", []string{"Users 25 unfinished"}},
	{"a metric of today", "metric?m=" + revenue, []string{
		"Sum of revenue of order 210 unfinished", "Sum of revenue of order 210 24 Dec · ▲ 40.0% on the day · ▲ 110.0% on the week · complete",
	}},
	{"a breakdown of today", "breakdown?q=signin&by=city", []string{
		"Users 25 unfinished", "Users " + datedUsers,
		"A 12 24 Dec · flat on the day · ▲ 33.3% on the week · complete", "B 12 24 Dec · ▲ 9.1% on the day · ▲ 50.0% on the week · complete",
	}},
	{"a funnel of today goes back until its window has closed", "funnel?step=signin&step=order&window=3&from=today", []string{ // 6/21, 5/20, 4/14
		"From the first step to the last 24.0% unfinished",
		"From the first step to the last 28.6% 21 Dec · ▲ 3.6 points on the day · flat on the week · complete",
		"1. signin 21 21 Dec · ▲ 5.0% on the day · ▲ 50.0% on the week · complete", "2. order 6 21 Dec · ▲ 20.0% on the day · ▲ 50.0% on the week · complete",
	}},
	{"fixed days are not set against themselves", "count?q=signin&to=2026-12-20", []string{"Users 20 complete"}},
	{"nor is a dimension", "count?q=city%3DA&to=yesterday", []string{"Users 13 complete"}},
	{"a range that grows", "count?q=signin&from=2026-12-20&to=yesterday", []string{"Users 24 complete"}},
	{"a week before the data", "count?q=launch&to=yesterday", []string{"Users 4 ▲ 33.3% on the day · complete"}},
	{"days yet to come", "count?q=signin&to=2026-12-30", []string{"Users – future"}},
	{"last week", "count?q=signin&to=last+week", []string{"Users 20 ▲ 53.8% on the week · complete"}},
	{"a period in the query", "count?q=signin[yesterday]", []string{"Users " + usersOn24}},
	{"a period in the query before the data", "count?q=launch[yesterday]", []string{"Users 4 ▲ 33.3% on the day · complete"}},
	{"a period in the query that takes in today", "count?q=signin+and+order[last+2d]&to=yesterday", []string{"Users 6 partial"}},
	{"from zero", "count?q=signin+and+seat%3Ds24&to=yesterday", []string{"Users 1 ▲ 1 from 0 on the day · ▲ 1 from 0 on the week · complete"}},
	{"conditions", "narrowing?q=signin+and+order&to=yesterday", []string{"Users " + buyersOn24, "signin " + usersOn24, "and order " + buyersOn24}},
	{"sets", "overlap?q=signin&q=order&to=yesterday", []string{"Both " + buyersOn24, "In any of the sets " + usersOn24, "signin " + usersOn24, "order " + buyersOn24}},
	{"an overview", "overview?q=signin&from=today-2d", []string{
		"Users of the day " + datedUsers, "Week to date 24 21 – 24 Dec 2026 · ▲ 41.2% on the week · complete",
		"Month to date 24 1 – 24 Dec 2026 · complete", "Today so far 25 25 Dec · unfinished",
	}},
	{"a trend of a young event and an old one", "trend?q=signin&q=launch", []string{"signin " + datedUsers, "launch 4 24 Dec · ▲ 33.3% on the day · complete"}},
	{"a trend shorter than a week", "trend?q=signin&from=yesterday", []string{"signin " + datedUsers}},
	{"weeks", "trend?q=signin&unit=week", []string{"signin 20 14 – 20 Dec 2026 · ▲ 53.8% on the week · complete"}},
	{"hours", "trend?q=signin&unit=hour", []string{"signin 25 25 Dec 2026, 11:00 · ▲ 4.2% on the day · ▲ 38.9% on the week · complete"}},
	{"a rolling window that reaches before the data", "trend?q=signin&measure=rolling-30", []string{"signin 24 24 Dec · complete"}},
	{"a compared trend", "trend?q=signin&from=today-3d&to=yesterday&compare=previous", []string{
		"signin 24 24 Dec · ▲ 4.3% on the day · ▲ 41.2% on the week · ▲ 14.3% against 21 Dec 2026 · complete",
	}},
	{"an overview against a chosen day", "overview?q=signin&from=today-2d&to=yesterday&compare=2026-12-13", []string{
		"Users of the day 24 24 Dec · ▲ 4.3% on the day · ▲ 41.2% on the week · ▲ 71.4% against 14 Dec 2026 · complete",
		"Week to date 24 21 – 24 Dec 2026 · ▲ 71.4% against 11 – 14 Dec 2026 · complete",
		"Month to date 24 1 – 24 Dec 2026 · complete", "Users 24 ▲ 71.4% against 13 – 14 Dec 2026 · complete",
	}},
	{"a split metric", "trend?metric=" + revenue + "&by=city", []string{ // 20+40+60 against 60 and 60; 10+30+50 against 90 and 40
		"A 90 24 Dec · flat on the day · ▲ 125.0% on the week · complete", "B 120 24 Dec · ▲ 100% on the day · ▲ 100% on the week · complete",
	}},
	{"a rate", "metric?m=users(order)/users(signin)&to=yesterday", []string{"Users of order ÷ users of signin " + payRateOn24}},
	{"a fixed day of a metric", "metric?m=" + revenue + "&to=2026-12-24", []string{"Sum of revenue of order 210 ▲ 40.0% on the day · ▲ 110.0% on the week · complete"}},
	{"the finished days of a metric", "metric?m=" + revenue + "&from=yesterday", []string{
		"Sum of revenue of order 420 unfinished", "Sum of revenue of order 210 24 Dec · ▲ 40.0% against 22 Dec 2026 · complete",
	}},
	{"a division by zero", "metric?m=users(signin)/users(launch)&to=2026-12-20", []string{"Users of signin ÷ users of launch – nothing to divide by"}},
	{"a breakdown", "breakdown?q=signin&by=city&to=yesterday", []string{
		"Users " + usersOn24, "A 12 flat on the day · ▲ 33.3% on the week · complete", "B 12 ▲ 9.1% on the day · ▲ 50.0% on the week · complete",
	}},
	{"a compared breakdown of a metric", "breakdown?metric=" + revenue + "&by=city&to=yesterday&compare=previous", []string{
		"Sum of revenue of order 210 ▲ 40.0% on the day · ▲ 110.0% on the week · complete",
		"B 120 ▲ 100% on the day · ▲ 100% on the week · complete", "A 90 flat on the day · ▲ 125.0% on the week · complete",
	}},
	{"a funnel", "funnel?step=signin&step=order&window=0&from=yesterday&to=yesterday", []string{
		"From the first step to the last " + payRateOn24, "1. signin " + usersOn24, "2. order " + buyersOn24,
	}},
	{"a funnel whose window is open", "funnel?step=signin&step=order&window=3&from=yesterday&to=yesterday", []string{
		"From the first step to the last 25.0% unfinished", "1. signin " + usersOn24, "2. order 6 unfinished",
	}},
	{"drivers among too few", "drivers?start=signin&return=order&offset=1&from=today-2d", []string{"Came back on day 1 26.1% complete"}}, // 6/23
	{"a lifecycle", "lifecycle?q=signin", []string{
		"New 1" + unchangedOn24, "Returning 23 24 Dec · ▲ 4.5% on the day · ▲ 43.8% on the week · complete", "Resurrected 0" + unchangedOn24, "Dormant 0" + unchangedOn24,
	}},
	{"retention", twoCohorts, []string{"Came back on day 1 24.4% ▲ 1.2 points on the day · ▼ 1.4 points on the week · complete"}}, // 11/45, 10/43, 8/31
	{"retention pools as many cohorts before", "retention?start=signin&return=order&periods=1&from=today-3d", []string{
		"Came back on day 1 24.4% 22 – 23 Dec 2026 · ▲ 1.2 points on the day · ▼ 1.4 points on the week · complete",
	}},
	{"split retention", twoCohorts + "&by=city", []string{
		"Came back on day 1 24.4% ▲ 1.2 points on the day · ▼ 1.4 points on the week · complete",
		"A · Came back on day 1 26.1% ▼ 1.2 points on the day · ▲ 1.1 points on the week · complete", // 6/23, 6/22, 4/16
		"B · Came back on day 1 22.7% ▲ 3.7 points on the day · ▼ 3.9 points on the week · complete", // 5/22, 4/21, 4/15
	}},
	{"retention of chosen values says that its first figure is of all", twoCohorts + "&by=city&only=B", []string{
		"All users · Came back on day 1 24.4% ▲ 1.2 points on the day · ▼ 1.4 points on the week · complete",
		"B · Came back on day 1 22.7% ▲ 3.7 points on the day · ▼ 3.9 points on the week · complete",
	}},
	{"lifetime value", twoCohorts + "&metric=" + revenue, []string{ // 660/45, 600/43, 360/31
		"Per user by the end of day 1 14.67 ▲ 5.1% on the day · ▲ 26.3% on the week · complete",
	}},
	{"retention that is too young", "retention?start=signin&from=today", []string{"Came back on day 1 – unfinished"}},
	{"stickiness", "stickiness?q=signin&from=today-2d&to=yesterday", []string{ // 47/24, 45/23, 33/17
		"Active days on average 1.96 ▲ 0.1% on the day · ▲ 0.9% on the week · complete", "Users " + usersOn24,
		"Share who came on one day only 4.2% ▼ 0.2 points on the day · ▼ 1.7 points on the week · complete",
	}},
	{"arms have no change", "experiment?by=city&goal=order&from=yesterday&to=yesterday", []string{"A 23.1% complete", "B 25.0% complete"}},
	{"streaks", "streaks?q=signin&to=yesterday", []string{
		"Mean streak, in days 12.50 ▲ 4.2% on the day · ▲ 38.9% on the week · complete", "Users " + usersOn24, "Longest streak, in days " + usersOn24,
	}},
	{"a distribution", "distribution?m=" + revenue + "&from=yesterday&to=yesterday", []string{
		"Median 30 flat on the day · ▲ 50.0% on the week · complete", "Mean 35 ▲ 16.7% on the day · ▲ 40.0% on the week · complete",
		"90th percentile 60 ▲ 20.0% on the day · ▲ 50.0% on the week · complete", "Users " + buyersOn24,
	}},
}

func linesOf(s letter.Section) (lines []string) {
	for _, f := range s.Figures {
		lines = append(lines, f.Label+" "+f.Value+" "+f.Details())
	}
	return lines
}

func (s *shop) expect(t *testing.T, question string, want ...string) {
	t.Helper()
	got := linesOf(s.ask(t, s.save(t, "A report", question)).Letter(locale.English, "").Sections[0])
	if !slices.Equal(got, want) {
		t.Errorf("%s gives\n%s\nwant\n%s", question, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestFiguresAndTheirChanges(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	for _, c := range figureCases {
		t.Run(c.name, func(t *testing.T) { s.expect(t, c.question, c.want...) })
	}
}

func TestEveryAnalysisThatCanBeSavedHasACase(t *testing.T) {
	covered := map[string]bool{}
	for _, c := range figureCases {
		name, _, _ := strings.Cut(c.question, "?")
		covered[name] = true
	}
	for _, a := range service.Analyses() {
		if a.Totals && !covered[a.Name] {
			t.Errorf("%s needs a lead method on its result, and a row in figureCases", a.Name)
		}
	}
}

func TestTheFiguresOfImportedDaysAndOfAMonth(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	const rows = "user,time\n1,2026-10-01\n1,2026-11-01\n2,2026-11-30\n1,2026-12-23\n1,2026-12-24\n2,2026-12-24\n"
	_, err := importer.Import(t.Context(), s.service, strings.NewReader(rows), importer.Options{Event: "visit"}, nil)
	must(t, err)
	s.expect(t, "count?q=visit", "Users – future", "Users 2 24 Dec · ▲ 100% on the day · ▲ 2 from 0 on the week · complete")
	s.expect(t, "count?q=visit&to=last+month", "Users 2 ▲ 100% on the month · complete")
}

func TestEvictedDaysAreNeitherZeroNorCompared(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	keys, err := s.redis.Keys(t.Context(), "*:day:2026-12-1[57]:signin")
	must(t, err)
	must(t, s.redis.Client.Del(t.Context(), keys...).Err())
	s.expect(t, "count?q=signin&to=yesterday", "Users 24 ▲ 4.3% on the day · complete")
	s.expect(t, "count?q=signin&to=today-10d", "Users – missing")
	s.expect(t, "count?q=signin&from=today-10d&to=yesterday", "Users 24 partial")
	points := s.ask(t, s.save(t, "Trend", "trend?q=signin&from=today-10d")).Letter(locale.English, "").Sections[0].Charts[0].Lines[0].Points
	if points[0].Value != nil || *points[9].Value != 24 || points[9].Unfinished || !points[10].Unfinished {
		t.Errorf("the chart should begin with a gap and end unfinished: %+v", points)
	}
}

func TestEveryAnalysisSaysSomethingOfNobody(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	for _, c := range figureCases {
		question, _, _ := strings.Cut(strings.NewReplacer("&from=", "&#", "&to=", "&#").Replace(c.question), "&#")
		for _, scope := range []string{"&where=not+all", "&from=2027-01-04&to=2027-01-05", "&from=2020-01-06&to=2020-01-07"} {
			l := s.ask(t, s.save(t, "Nobody", question+scope)).Letter(locale.English, "")
			if section := l.Sections[0]; len(section.Figures) == 0 && section.Note == "" || strings.Contains(section.Note, "could not") {
				t.Errorf("%s gives\n%s", question+scope, l.Text())
			}
			l.HTML()
		}
	}
}
