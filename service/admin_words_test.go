package service_test

import (
	"strings"
	"testing"

	"rollcall/locale"
	"rollcall/service"
	"rollcall/service/fault"
)

func (f *fixture) chinese() *locale.Language {
	language, err := locale.All().Named("zh-CN")
	f.must(err)
	return language
}

func TestALifetimeMayBeTypedInChinese(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.record("signin", "", "1")
	expectKept := func(typed, want string) {
		t.Helper()
		f.must(f.Configure(t.Context(), "signin", service.NameSettings{Keep: &typed}))
		catalog, err := f.Catalog(t.Context(), service.CatalogRequest{})
		if f.must(err); catalog.Names[0].Keep != want {
			t.Errorf("%s is kept for %s, want %s", typed, catalog.Names[0].Keep, want)
		}
	}
	for typed, want := range map[string]string{
		"90天": "90d", "９０　天": "90d", "1,000 天": "1000d", "7日": "7d", "36个小时": "36h", "2周": "14d", "2个星期": "14d", "1年": "365d",
		"3个月": "90d", "12个月": "365d", "18 个月": "545d", "永久": "forever", "永不过期": "forever",
	} {
		expectKept(typed, want)
	}
	for _, keep := range []string{"400d", "36h", "2001m", "200001s", "forever"} {
		shown := f.chinese().Say(service.KeepWords(keep))
		if shown == keep || service.KeepWords(keep).String() != keep {
			t.Errorf("%s is shown as %s and as %s", keep, service.KeepWords(keep), shown)
		}
		expectKept(shown, keep)
	}
	for typed, want := range map[string]string{"12月": "not a lifetime", "天": "not a lifetime", "0个月": "not 0个月", "99999个月": "a lifetime is from", "101年": "not 101年"} {
		f.expectFault(f.Configure(t.Context(), "signin", service.NameSettings{Keep: &typed}), fault.InvalidInput, want)
	}
}

func TestACheckSaysItsProblemsInChinese(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.must(f.redis.Client.HSet(t.Context(), f.prefix+":{catalog}:name:order", "deleting", "1").Err())
	result := f.check(false)
	if problems := locale.Reworded(f.chinese(), result).Problems; len(problems) != 1 || !strings.Contains(problems[0].Message, "再次删除") {
		t.Errorf("the check found %+v", problems)
	}
	if rows := result.Table().In(f.chinese()); rows.Columns[1] != "数量" {
		t.Errorf("the header is %q", rows.Columns)
	}
}
