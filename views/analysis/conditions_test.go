package analysis

import (
	"context"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"rollcall/locale"
	"rollcall/service"
	"rollcall/views/builder"
)

func contextIn(t *testing.T, tag string) context.Context {
	t.Helper()
	language, err := locale.All().Named(tag)
	if err != nil {
		t.Fatal(err)
	}
	return locale.With(t.Context(), language)
}

func TestAConditionHasItsControlsInTheOrderOfItsLanguage(t *testing.T) {
	page := new(AudiencePage)
	page.Names = Names{{Name: "signin", Kind: service.EventKind}}
	control := regexp.MustCompile(` name="row1\.(\w+)"`)
	for _, c := range []struct{ tag, query, want string }{
		{"en", "first(signin)[today]", "verb name period"},
		{"zh-CN", "first(signin)[today]", "period verb name"},
		{"en", "page:*[last 7d]", "verb family name test period"},
		{"zh-CN", "page:*[last 7d]", "period verb family name test"},
		{"en", "days(signin[last 12d]) >= 3", "verb name test n unit period back"},
		{"zh-CN", "days(signin[last 12d]) >= 3", "period back verb name unit test n"},
	} {
		row := conditionRow{Row: builder.Read(c.query, page.Names.Catalog()), page: page}.inner(0)
		var html strings.Builder
		if err := condition(row).Render(contextIn(t, c.tag), &html); err != nil {
			t.Fatal(err)
		}
		var parts []string
		for _, match := range control.FindAllStringSubmatch(html.String(), -1) {
			parts = append(parts, match[1])
		}
		if got := strings.Join(parts, " "); got != c.want {
			t.Errorf("%s in %s has the controls %s, want %s", c.query, c.tag, got, c.want)
		}
	}
}

func TestAnAdditionIsFoundByTheLabelThatItsReaderSees(t *testing.T) {
	ctx := contextIn(t, "zh-CN")
	for _, text := range []string{"用户 ID 范围", "A range of ids"} {
		if got := (Question{}).Addition(ctx, text); got != string(builder.Within) {
			t.Errorf("typing %s adds %q", text, got)
		}
		menu, err := SearchedMenu(url.Values{"menu": {additionMenu.key}, "text": {text}})
		if err != nil {
			t.Fatal(err)
		}
		reply := menu.Found(ctx, new(service.SearchResult)).Reply(ctx)
		if reply.Best != string(builder.Within) || !reply.Exact || reply.Groups[0].Options[0].Label != "用户 ID 范围" {
			t.Errorf("searching for %s finds %+v", text, reply)
		}
	}
}
