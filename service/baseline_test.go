package service_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"rollcall/service"
	"rollcall/service/period"
)

// newYears has user 1 sign in on some days from 2019 on, and users 2 and 3 on the days that are compared. Today is 25 December 2026.
func newYears(t *testing.T) *fixture {
	f := newFixture(t)
	for _, day := range []string{"2019-12-30", "2023-02-28", "2024-02-28", "2024-02-29", "2025-02-28", "2025-12-24", "2026-02-17", "2026-12-17", "2026-12-24"} {
		f.record("signin", day, "1")
	}
	f.record("signin", "2024-02-29", "2")
	f.record("signin", "2026-12-24", "2", "3")
	f.move("北京", "1")
	return f
}

func TestEachPeriodFindsItsEarlierOne(t *testing.T) {
	t.Parallel()
	f := newYears(t)
	for _, c := range []struct{ params, earlier, note string }{
		{"compare=week&from=2026-12-23&to=2026-12-24", "2026-12-16 2026-12-17", ""},
		{"compare=week&unit=week&from=2026-W50&to=2026-W51", "2026-W49 2026-W50", ""},
		{"compare=YEAR&from=2024-02-28&to=2024-03-01", "2023-02-28 2023-02-28 2023-03-01", "29 February is set against the 28th"},
		{"compare=year&from=2025-02-28&to=2025-03-01", "2024-02-28 2024-03-01", "No day is set against 29 February"},
		{"compare=year&unit=week&from=2020-W53&to=2021-W01", "2020-W01 2020-W02", ""},
		{"compare=year&unit=week&from=2021-W52&to=2022-W01", "2020-W53 2021-W01", ""},
		{"compare=year&unit=month&from=2025-01&to=2025-03", "2024-01 2024-02 2024-03", ""},
		{"compare=2026年2月17日&from=2026-12-23&to=2026-12-24", "2026-02-17 2026-02-18", ""},
		{"compare=today-3d&from=2026-12-23&to=2026-12-24", "2026-12-22 2026-12-23", ""},
		{"compare=2026-01-31&unit=month&from=2026-10&to=2026-11", "2026-01 2026-02", "as many whole months as this one, from 2026-01-01 to 2026-02-28"},
		{"compare=2026-02-17&unit=week&from=2026-W51&to=2026-W51", "2026-W08", "as many whole weeks as this one, from 2026-02-16 to 2026-02-22"},
		{"compare=2026-02-01..2026-02-09&from=2026-12-23&to=2026-12-24", "2026-02-01 2026-02-02", "as many whole days"},
	} {
		result := f.answerTo("trend?q=signin&" + c.params).(*service.TrendResult)
		var labels []string
		for _, point := range result.Series[0].Previous {
			labels = append(labels, point.Period)
		}
		notes := strings.Join(result.Notes, " ")
		if got := strings.Join(labels, " "); got != c.earlier || !strings.Contains(notes, c.note) || c.note == "" && strings.Contains(notes, "as many whole") {
			t.Errorf("%s is set against %s with the notes %q, want %s and %q", c.params, got, notes, c.earlier, c.note)
		}
	}
}

func TestAChangeAgainstAnEarlierRangeTakesAsManyDays(t *testing.T) {
	t.Parallel()
	f := newYears(t)
	for _, c := range []struct{ question, want, note string }{
		{"trend?q=signin&compare=year", "12-24 2025-12-24 2", ""},
		{"trend?q=signin&compare=year&unit=month", "11 2025-11 null", ""},
		{"trend?q=signin&compare=year&unit=month&from=2026-12", "12-01..12-24 2025-12-01..2025-12-24 2", ""},
		{"trend?q=signin&compare=2026-02&unit=month&from=2026-12", "12-01..12-24 02-01..02-24 2", ""},
		{"trend?q=signin&compare=2019-12-29&from=yesterday", "12-24 2019-12-29 nullbefore-data", "The data begins on 2019-12-30"},
		{"breakdown?q=signin&by=city&compare=week&from=today-9d", "12-16..12-24 12-09..12-17 2", "The last finished day"},
		{"breakdown?q=signin&by=city&compare=year&to=2024-02", "2024-02 2023-02 1", ""},
		{"breakdown?q=signin&by=city&compare=year&to=2025-02", "2025-02 2024-02 -0.5", ""},
		{"breakdown?q=signin&by=city&compare=year&to=2024-02-29", "2024-02-29 2023-02-28 1", ""},
		{"breakdown?q=signin&by=city&compare=year&from=2024-02-27&to=2024-03-01", "2024-02-27..2024-02-29 2023-02-27..2023-03-01 1", "A leap day"},
		{"breakdown?q=signin&by=city&compare=year&from=2025-02-27&to=2025-03-01", "2025-02-27..2025-03-01 2024-02-27..2024-02-29 -0.5", "A leap day"},
		{"overview?q=signin&compare=year", "12-24 2025-12-24 2; 12-21..12-24 2025-12-22..2025-12-25 2; 12-01..12-24 2025-12-01..2025-12-24 2", ""},
		{"overview?q=signin&compare=week", "12-24 12-17 2; 12-21..12-24 12-14..12-17 2; 12-01..12-24 11-24..12-17 2", ""},
		{"overview?q=signin&compare=2026-02-17&from=yesterday", "12-24 02-17 2; 12-21..12-24 02-14..02-17 2; 12-01..12-24 01-25..02-17 2", ""},
	} {
		result := f.answerTo(c.question)
		if got, notes := changesOf(result), strings.Join(result.Summary().Notes, " "); got != c.want || !strings.Contains(notes, c.note) {
			t.Errorf("%s compares %s with the notes %q, want %s and %q", c.question, got, notes, c.want, c.note)
		}
	}
}

func TestTablesNameTheEarlierRange(t *testing.T) {
	t.Parallel()
	f := newYears(t)
	const thursday = "&from=yesterday&to=yesterday"
	for question, header := range map[string]string{
		"trend?q=signin&compare=year":             "period,signin,signin (2025-12-24),state",
		"trend?q=signin&compare=previous":         "period,signin,signin (previous),state",
		"breakdown?q=signin&by=city&compare=week": "city,count,share,state,count 2026-12-17,state 2026-12-17",
		"overview?q=signin&compare=year":          "period,users,state,unit,from,to,compared day,compared users,compared state",
	} {
		if got := strings.Join(f.answerTo(question+thursday).Table().Columns, ","); got != header {
			t.Errorf("%s has the columns %s, want %s", question, got, header)
		}
	}
	f.expectTables(map[string]string{
		"metric?m=users(signin)&compare=year" + thursday:       "24,24,3 | 2025-12-24,2025-12-24,1",
		"metric?m=users(signin)&compare=2024-02-29" + thursday: "24,24,3 | 2024-02-29,2024-02-29,2",
		"overview?q=signin&compare=week" + thursday: "24,3,day,24,24,17,1 | 2026-W51,1,week,14,20,,, | 2026-W52,3,week,21,24,,, | " +
			"2026-11-24..17,1,month,2026-11-24,17,,, | 2026-12,3,month,01,24,,,",
	})
	f.expectRefusals(map[string]string{
		"trend?q=signin&compare=week&unit=month":                       "compare: a month cannot be set against a week before",
		"trend?q=signin&compare=2026-12-15&unit=month&from=2026-12-20": "compare: which begins on 2026-12-01; 2026-12-15 is not earlier",
		"breakdown?q=signin&by=city&compare=today":                     "compare: is not earlier",
		"overview?q=signin&compare=spring":                             `compare: or the first day of the other range, such as 2026-02-17; not "spring"`,
		"metric?m=users(signin)&compare=2026-02-30":                    "compare: 2026-02-30",
		"trend?q=signin&compare=year&from=1900-06-01&to=1900-06-02":    "compare: before 1900-01-01",
	})
}

func TestARelativeRangeMovesAwayFromAFixedDay(t *testing.T) {
	t.Parallel()
	f := newYears(t)
	request := f.requestFor("trend?q=signin&compare=2026-02-17&from=today-6d")
	for _, day := range []period.Day{period.Date(2026, 3, 1), period.Date(2026, 12, 25)} {
		f.now = day.UTC().Add(4 * time.Hour)
		result, err := f.Run(t.Context(), request)
		f.must(err)
		if o := result.Summary(); o.To != day || fmt.Sprint(*o.Compared) != "{day 2026-02-17..2026-02-23}" {
			t.Errorf("on %s the range ends on %s, against %v", day, o.To, o.Compared)
		}
	}
}

func TestHoursOfLastWeekAndLastYearMatchOnTheClock(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	var err error
	f.prefix = "newyork"
	f.Service, err = f.open(service.Config{Redis: f.redis.URL, Timezone: "America/New_York"})
	f.must(err)
	f.must(f.Configure(t.Context(), "signin", service.NameSettings{Hourly: new(true)}))
	f.record("signin", "2025-03-09T09:00:00-04:00", "1")      // a day without 02:00
	f.record("signin", "2026-03-02T09:00:00-05:00", "1", "2") // in winter time
	f.record("signin", "2026-03-09T09:00:00-04:00", "1", "2", "3")
	for compare, rows := range map[string][]string{"week": {"2026-03-09T09,3,2", "2026-03-09T02,0,0"}, "year": {"2026-03-09T09,3,1", "2026-03-09T02,0,"}} {
		got := strings.Split(f.rowsOf(f.answerTo("trend?q=signin&unit=hour&to=2026-03-09&compare="+compare)), " | ")
		if len(got) != 24 || !slices.Contains(got, rows[0]) || !slices.Contains(got, rows[1]) {
			t.Errorf("against a %s before the rows are %q, want %q among 24", compare, got, rows)
		}
	}
}
