package service_test

import (
	"fmt"
	"strings"
	"testing"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/period"
)

func TestAnAnswerListsTheDaysThatItIsAbout(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.logSince10November()
	f.must(f.save("recent", "signin[7d]"))
	for question, want := range map[string]string{
		"count?q=signin":                          "[]",
		"count?q=signin[2026-10]":                 "[]",
		"count?q=vip[2026-11]":                    "[12-25]",
		"count?q=signin[2026-11]":                 "[11]",
		"count?q=recent[2026-11]":                 "[12-19..12-25]",
		"count?q=recent and not signin[ever]":     "[11-10..12-25 12-19..12-25]",
		"count?q=days(signin[2026-11]) > 1":       "[11]",
		"trend?q=signin&where=recent":             "[10 12-19..12-25]",
		"breakdown?q=signin[2026-11]&by=city":     "[11]",
		"overlap?q=signin[2026-11]&q=signin[1 d]": "[11 12-25]",
	} {
		counted := f.answerTo(question + "&from=2026-10&to=2026-10").Summary().Counted
		if got := strings.ReplaceAll(fmt.Sprint(counted), "2026-", ""); got != want {
			t.Errorf("%s is about %s, want %s", question, got, want)
		}
	}
}

func TestTodayDoesNotLeadWhileAnEarlierDayCan(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.logSince10November()
	f.importDay("stale", period.Date(2026, 11, 12), "1")
	f.record("quiet", "2026-11-12", "1")
	for _, q := range []string{"signin and not stale", "signin or stale", "signin&where=signin[last 30d]", "quiet"} {
		if got := f.answerTo("overview?q=" + q).(*service.OverviewResult).Finished; len(got) == 0 || got[0].Current.Period != "2026-12-24" {
			t.Errorf("the overview of %s leads with %v", q, got)
		}
		if got := f.answerTo("trend?q=" + q).(*service.TrendResult).Series[0].Latest; got != "2026-12-24" {
			t.Errorf("the trend of %s leads with %s", q, got)
		}
	}
	if got := f.answerTo("overview?q=stale").(*service.OverviewResult).Finished; got != nil {
		t.Errorf("days that are not imported lead with %v", got)
	}
}

func TestLifecycleComparesOnlyLoggedAndFinishedPeriods(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.logSince10November()
	var got []service.Unlike
	for _, point := range f.answerTo("lifecycle?q=signin&unit=week&from=2026-11-16").(*service.LifecycleResult).Points {
		got = append(got, point.Unlike)
	}
	if want := `["before-data" "" "" "" "" "unfinished"]`; fmt.Sprintf("%q", got) != want {
		t.Errorf("the weeks have the reasons %q, want %s", got, want)
	}
}

func TestADayThatIsOverButNotImportedIsNotCalledUnfinished(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.logSince10November()
	f.importDay("stale", period.Date(2026, 11, 12), "1")
	result := f.answerTo("lifecycle?q=signin or stale&from=today-6d").(*service.LifecycleResult)
	if yesterday := result.Points[5]; result.Latest != yesterday.Period || yesterday.Unlike != service.UnlikeAfterData {
		t.Errorf("the lifecycle leads with %s, and %s has the reason %q", result.Latest, yesterday.Period, yesterday.Unlike)
	}
}

func TestDeletedLastDaysCountAsImported(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.importDay("old", period.Date(2026, 12, 20), "1")
	f.importDay("old", period.Date(2026, 12, 22), "1")
	f.must(f.DeleteDays(t.Context(), service.DayRange{Event: "old", From: "2026-12-22", To: "2026-12-22"}))
	f.expectWords(strings.Join(f.answerTo("trend?q=old").Summary().Notes, " "), "ends on 2026-12-22")
}

func TestAUnitWithoutANumberIsRefused(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	_, err := f.Retention(t.Context(), service.RetentionRequest{Start: "signin", Periods: "days"})
	f.expectFault(err, fault.InvalidInput, `not "days"`)
}

func TestANegatedValueIsNotAdvisedIntoAList(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	for _, q := range []string{"city = 北京 and not 上海", "city = 北京 and not (上海 or vip)"} {
		if _, err := f.Count(t.Context(), service.CountRequest{Query: q}); err == nil || strings.Contains(err.Error(), "several values") {
			t.Errorf("%s gives the error %v", q, err)
		}
	}
}
