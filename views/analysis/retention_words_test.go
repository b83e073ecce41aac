package analysis

import (
	"strings"
	"testing"

	"rollcall/locale"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
)

func wantInBothLanguages(t *testing.T, m message.Message, english, chinese string) {
	t.Helper()
	language, err := locale.All().Named("zh-CN")
	if err != nil {
		t.Fatal(err)
	}
	if m.String() != english || language.Say(m) != chinese {
		t.Errorf("got %q and %q, want %q and %q", m, language.Say(m), english, chinese)
	}
}

func TestRetentionAnswerNamesItsRatesInChinese(t *testing.T) {
	r := retention{RetentionResult: &service.RetentionResult{Return: "signin", Unit: period.Daily, Mode: service.ReturnOn}, startName: "signup"}
	r.Mean = []service.MeanCell{{Offset: 1, Rate: new(0.4)}, {Offset: 7, Rate: new(0.2)}, {Offset: 30, Rate: new(0.1)}}
	wantInBothLanguages(t, r.answer(),
		"Of the users who did signup, 40.0% came back to signin on day 1, 20.0% on day 7 and 10.0% on day 30.",
		"在触发 signup 的用户中，以 signin 为回访事件，次日留存率为 40.0%，7 日留存率为 20.0%，30 日留存率为 10.0%。")
}

func TestRetentionColumnsHaveChineseNames(t *testing.T) {
	for _, c := range []struct {
		unit             period.Unit
		mode             service.RetentionMode
		mean             service.MeanCell
		english, chinese string
	}{
		{period.Daily, service.ReturnOn, service.MeanCell{}, "Day 0", "当日"},
		{period.Weekly, service.ReturnOn, service.MeanCell{Offset: 1}, "Week 1", "次周"},
		{period.Monthly, service.ReturnOnOrAfter, service.MeanCell{Offset: 1}, "Month 1+", "次月及以后"},
		{period.Daily, service.ReturnWithin, service.MeanCell{Offset: 7}, "By day 7", "截至第 7 日"},
		{period.Weekly, service.ReturnOn, service.MeanCell{Offset: 2, Through: 4}, "Weeks 2–4", "第 2–4 周"},
	} {
		r := retention{RetentionResult: &service.RetentionResult{Unit: c.unit, Mode: c.mode}}
		wantInBothLanguages(t, r.column(c.mean), c.english, c.chinese)
	}
}

func TestCohortsAreNamedByTheirDatesInChinese(t *testing.T) {
	for _, c := range []struct {
		unit           period.Unit
		label, chinese string
	}{
		{period.Daily, "2026-12-01", "2026年12月1日"},
		{period.Weekly, "2026-W01", "2026年第1周"},
		{period.Monthly, "2026-12", "2026年12月"},
	} {
		r := retention{RetentionResult: &service.RetentionResult{Unit: c.unit}}
		wantInBothLanguages(t, r.cohortName(service.Cohort{Period: c.label}), c.label, c.chinese)
	}
}

func TestCompactTablesBeginAtTheOffsetThatTheirNamesDo(t *testing.T) {
	for _, unit := range []period.Unit{period.Daily, period.Weekly, period.Monthly} {
		if at := service.CompactOffsets(unit); at[0] != 1 {
			t.Errorf("the table %q has the offsets %v", compactName(unit), at)
		}
	}
}

func TestTheLeadingGroupHasAValue(t *testing.T) {
	group := func(name *string, perUser string) service.RetentionGroup {
		g := service.RetentionGroup{Value: name}
		g.Mean = make([]service.MeanCell, 1)
		if err := g.Mean[0].PerUser.UnmarshalJSON([]byte(perUser)); err != nil {
			t.Fatal(err)
		}
		return g
	}
	r := retention{RetentionResult: &service.RetentionResult{Unit: period.Daily, By: "channel"}}
	r.Groups = []service.RetentionGroup{group(nil, "9"), group(new("mail"), "2"), group(new("ads"), "5")}
	if got := r.leadingGroupWords(service.MeanCell{}).String(); !strings.Contains(got, "highest for channel = ads") {
		t.Errorf("got %q", got)
	}
}
