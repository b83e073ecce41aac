package service_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"rollcall/service"
	"rollcall/service/period"
)

// logSince10November has users 1 and 2 sign in every finished day, 7 and 8 on Friday the 18th, 3 since Monday, and 9 today.
func (f *fixture) logSince10November() {
	f.t.Helper()
	for day := period.Date(2026, 11, 10); day <= period.Date(2026, 12, 24); day++ {
		f.record("signin", day.String(), "1", "2")
		if day >= period.Date(2026, 12, 21) {
			f.record("signin", day.String(), "3")
		}
	}
	f.record("signin", "2026-12-18", "7", "8")
	f.record("signin", "2026-12-25", "9")
	f.move("北京", "1", "3", "7")
	f.tag("vip", "", "1")
}

func (f *fixture) answerTo(question string) service.Result {
	f.t.Helper()
	name, text, _ := strings.Cut(question, "?")
	params, err := url.ParseQuery(text)
	f.must(err)
	analyses := service.Analyses()
	request := analyses[slices.IndexFunc(analyses, func(a service.Analysis) bool { return a.Name == name })].New()
	f.must(service.Bind(request, params))
	result, err := f.Run(f.t.Context(), request)
	f.must(err)
	return result
}

// changesOf spells the headlines that a result leads with.
func changesOf(result service.Result) string {
	var headlines []service.Headline
	switch r := result.(type) {
	case *service.OverviewResult:
		headlines = r.Finished
	case *service.TrendResult:
		headlines = append(headlines, *r.Series[0].Headline)
	case *service.BreakdownResult:
		headlines = append(headlines, *r.Headline)
	}
	var texts []string
	for _, h := range headlines {
		texts = append(texts, fmt.Sprint(h.Current.Days, " ", h.Comparable.Days, " ", orNull(h.Change), h.Unlike))
	}
	return strings.ReplaceAll(strings.Join(texts, "; "), "2026-", "")
}

func TestOnlyLikeSpansAreCompared(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.logSince10November()
	f.importDay("old", period.Date(2026, 12, 14), "1")
	f.importDay("old", period.Date(2026, 12, 22), "1", "2")
	f.record("spring", "2026-02-01", "1")
	f.record("spring", "2026-03-01", "1", "2")
	const upToYesterday = "12-24 12-23 0; 12-21..12-24 12-14..12-17 0.5; 12-01..12-24 11-01..11-24 nullbefore-data"
	for _, c := range []struct{ question, want, note string }{
		{"overview?q=signin", upToYesterday, "The last finished day is 2026-12-24"},
		{"overview?q=signin&from=2026-12&to=2026-12", upToYesterday, "The data begins on 2026-11-10"},
		{"overview?q=signin&from=today", upToYesterday, ""},
		{"overview?q=signin&where=signin[last 30d]", upToYesterday, ""},
		{"overview?q=signin&from=2027-01&to=2027-01", "", ""},
		{"overview?q=old", "12-22 12-21 null; 12-21..12-22 12-14..12-15 1; 12-01..12-22 11-01..11-22 nullbefore-data", "The last finished day is 2026-12-22"},
		{"overview?q=spring&to=2026-03-30", "03-30 03-29 null; 03-30 03-23 null; 03-01..03-30 02 nulllengths", "differ in length"},
		{"trend?q=spring&unit=month&from=2026-03&to=2026-03&compare=previous", "03 02 1", ""},
		{"trend?q=signin&unit=month&from=2026-12&compare=previous", "12-01..12-24 11-01..11-24 nullbefore-data", "The data begins on 2026-11-10"},
		{"trend?q=signin or spring&unit=month&from=2026-12&compare=previous", "12-01..12-24 11-01..11-24 1.5", ""},
		{"trend?q=signin&unit=week&from=today&compare=previous", "12-21..12-24 12-14..12-17 0.5", ""},
		{"trend?q=signin&from=today&compare=previous", "12-25 12-24 nullunfinished", "The last finished day"},
		{"trend?q=signin&from=yesterday&to=yesterday&measure=dau/wau&compare=previous", "12-24 12-23 0", ""},
		{"trend?q=signin&from=2026-11-16&to=2026-11-16&measure=rolling-7&compare=previous", "11-16 11-15 nullbefore-data", ""},
		{"trend?q=signin[2026-11]&from=yesterday&to=yesterday&compare=previous", "12-24 12-23 nulltimeless", "compared with itself"},
		{"breakdown?q=signin&by=city&from=today-6d&compare=previous", "12-19..12-24 12-12..12-17 0.5", "The last finished day is 2026-12-24"},
		{"breakdown?q=signin&by=city&from=today-29d&compare=previous", "11-26..12-24 10-27..11-24 nullbefore-data", ""},
		{"breakdown?q=signin&where=old&by=city&from=2026-12-14&to=2026-12-15&compare=previous", "12-14..12-15 12-12..12-13 nullbefore-data", ""},
		{"breakdown?q=signin and not old&by=city&from=2026-12-14&to=2026-12-15&compare=previous", "12-14..12-15 12-12..12-13 -0.5", ""},
		{"breakdown?q=all&by=city&to=yesterday&compare=previous", "12-24 12-23 nulltimeless", "compared with itself"},
	} {
		result := f.answerTo(c.question)
		if got := changesOf(result); got != c.want {
			t.Errorf("%s compares %s, want %s", c.question, got, c.want)
		}
		f.expectWords(strings.Join(result.Summary().Notes, " "), c.note)
	}
	for _, h := range f.answerTo("overview?q=signin&to=2026-12").(*service.OverviewResult).Headlines {
		if h.Change != nil || h.Unlike != service.UnlikeUnfinished {
			t.Errorf("the unfinished %s has the change %s and the reason %q", h.Unit, orNull(h.Change), h.Unlike)
		}
	}
	row := f.answerTo("breakdown?q=signin&by=city&from=today-6d&compare=previous").(*service.BreakdownResult).Rows[0]
	if got := fmt.Sprintln(row.Name(0), *row.Previous.Count, *row.Comparable.Count, *row.Finished.Count, *row.Change); got != "北京 2 1 2 1\n" {
		t.Errorf("the first row is %s", got)
	}
}

func TestALostDayIsNotCompared(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.logSince10November()
	f.deleteKeys(f.keys("*:day:2026-12-15:signin")...)
	const want = "12-24 12-23 0; 12-21..12-24 12-14..12-17 nullincomplete; 12-01..12-24 11-01..11-24 nullincomplete"
	if got := changesOf(f.answerTo("overview?q=signin")); got != want {
		t.Errorf("the overview compares %s, want %s", got, want)
	}
}

func TestTodaysValuesAreNotPassedOffAsHistory(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.logSince10November()
	f.must(f.save("best", "vip"))
	const (
		split  = "city keeps no history, so users are split by the value that they have today, on past days too."
		filter = "Tags and dimensions keep no history, so users are filtered by what they have today, on past days too."
	)
	for question, want := range map[string][]string{
		"trend?q=signin":                           nil,
		"trend?q=signin&by=city":                   {split},
		"trend?q=signin&where=city=北京":             {filter},
		"trend?q=signin and best&by=city":          {split, filter},
		"overview?q=signin&where=vip":              {filter},
		"retention?start=signin&periods=1&by=city": {split},
		"breakdown?q=signin&by=city":               {split},
		"lifecycle?q=signin&where=vip":             {filter},
		"stickiness?q=signin&where=vip":            {filter},
		"streaks?q=signin&where=vip":               {filter},
		"funnel?step=signin&step=vip":              {filter},
		"overlap?q=signin&q=city=北京":               {filter},
		"count?q=signin[2026-11] and vip":          {filter},
		"count?q=vip":                              nil,
		"breakdown?q=all&by=city":                  nil,
	} {
		outcome := f.answerTo(question + "&from=2026-12-20&to=2026-12-20").Summary()
		got := slices.DeleteFunc(outcome.Notes, func(note string) bool { return note != split && note != filter })
		if !slices.Equal(got, want) || outcome.State != service.Complete || (outcome.ValuesOn != nil) != (want != nil) {
			t.Errorf("%s is %s with the notes %q, want it complete with %q", question, outcome.State, got, want)
		}
	}
}
