package locale_test

import (
	"encoding/json"
	"testing"

	"golang.org/x/text/language"

	"rollcall/internal/dates"
	"rollcall/locale"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/period"
)

func chinese(t *testing.T) *locale.Language {
	t.Helper()
	found, err := locale.All().Named("zh-CN")
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestChoosingALanguage(t *testing.T) {
	for header, want := range map[string]string{
		"": "en", "*": "en", "zh-CN,zh;q=0.9,en;q=0.8": "zh-CN", "en-GB,zh;q=0.5": "en", "zh-TW": "zh-CN", "zh-Hans-SG": "zh-CN",
		"fr,zh;q=0.5": "zh-CN", "ja": "en", "zh;q=0.2,en;q=0.9": "en", "zh;q=0": "en", ";;;": "en",
	} {
		if got := locale.All().Preferred(header).Tag.String(); got != want {
			t.Errorf("Accept-Language %q gives %s, want %s", header, got, want)
		}
	}
	for _, name := range []string{"zh", "zh_cn", " ZH-CN "} {
		if got, err := locale.All().Named(name); got != chinese(t) {
			t.Errorf("%q names %v, %v", name, got, err)
		}
	}
	for _, name := range []string{"", "fr", "und", "中文"} {
		if _, err := locale.All().Named(name); err == nil || fault.From(err).Field != "lang" {
			t.Errorf("%q gives the error %v", name, err)
		}
	}
}

func TestLargeNumbers(t *testing.T) {
	for value, want := range map[float64][2]string{
		0: {"0", "0"}, 500: {"500", "500"}, 9_999: {"10k", "9,999"}, 10_000: {"10k", "1万"}, 123_456: {"123.46k", "12.35万"},
		25_000_000: {"25M", "2,500万"}, 99_999_999: {"100M", "1亿"}, 1_250_000_000: {"1.25B", "12.5亿"}, -15_000: {"-15k", "-1.5万"},
	} {
		if got := [2]string{locale.English.Short(value), chinese(t).Short(value)}; got != want {
			t.Errorf("%v is %q, want %q", value, got, want)
		}
	}
}

func TestChineseDatesReadBackAsTheyAreShown(t *testing.T) {
	day := period.Date(2026, 12, 1)
	for want, c := range map[string]struct {
		words message.Message
		days  period.Range
	}{
		"2026年12月1日":            {day.Words(), period.Daily.Of(day)},
		"2026年12月1日（周二）":        {dates.WithWeekday(day), period.Daily.Of(day)},
		"2026年12月":              {dates.LongMonth(day), period.Monthly.Of(day)},
		"2026年第49周":             {period.Weekly.LabelWords(day), period.Weekly.Of(day)},
		"2026年12月1日至31日":        {dates.Days(period.Monthly.Of(day)), period.Monthly.Of(day)},
		"2026年11月30日至12月6日":     {dates.Days(period.Weekly.Of(day)), period.Weekly.Of(day)},
		"2026年12月28日至2027年1月3日": {dates.Days(period.Weekly.Of(day + 30)), period.Weekly.Of(day + 30)},
	} {
		got := chinese(t).Say(c.words)
		if days, err := period.Parse(got, day); got != want || days != c.days {
			t.Errorf("%s is shown as %s, which reads as %s, %v", want, got, days, err)
		}
	}
	if got := chinese(t).Say(message.List([]message.Message{message.Zone("Asia/Shanghai"), message.Zone("Europe/Oslo")})); got != "北京时间、Europe/Oslo" {
		t.Errorf("the zones are %s", got)
	}
}

func TestAThirdLanguageIsOnlyACatalog(t *testing.T) {
	var catalog locale.Catalog
	if err := json.Unmarshal([]byte(`{"name": "Polski", "messages": {"a": {
		"%d users": {"one": "%d osoba", "few": "%d osoby", "many": "%d osób", "other": "%d osoby"}, "Cancel": ""}}}`), &catalog); err != nil {
		t.Fatal(err)
	}
	polish, err := catalog.Language(language.Polish)
	if err != nil {
		t.Fatal(err)
	}
	for n, want := range map[int]string{1: "1 osoba", 3: "3 osoby", 12: "12 osób", 22: "22 osoby"} {
		if got := polish.Say(message.Count(n, "user")); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := polish.Say(message.New("Cancel")); got != "Cancel" {
		t.Errorf("a blank translation reads %q", got)
	}
}

type finding struct {
	Name   string   `json:"name"`
	Causes []string `json:"causes" said:""`
}

type audit struct {
	Findings []*finding   `json:"findings"`
	Failure  *fault.Error `json:"failure"`
	said     message.Said
}

func (a audit) MessageOf(text string) message.Message { return a.said.Recall(text) }

func TestRewordedChangesOnlySentencesAndOnlyInACopy(t *testing.T) {
	result := &audit{Failure: fault.New(fault.NotFound, "There is nothing at %s.", "/x")}
	result.Findings = []*finding{{Name: "Missing", Causes: []string{result.said.Add(message.New("Missing")), "stored long ago"}}}
	before, _ := json.Marshal(result)
	got, _ := json.Marshal(locale.Reworded[any](chinese(t), result))
	if want := `{"findings":[{"name":"Missing","causes":["缺失","stored long ago"]}],"failure":{"code":"not_found","message":"地址 /x 不存在。"}}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if after, _ := json.Marshal(result); string(after) != string(before) {
		t.Errorf("the result has become %s", after)
	}
}
