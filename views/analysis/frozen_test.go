package analysis

import (
	"encoding/json"
	"strings"
	"testing"

	"rollcall/locale"
	"rollcall/service/report"
	"rollcall/views/layout"
)

func TestAnswersFrozenWithoutHeadlinesShowNoUnlikeChange(t *testing.T) {
	const (
		before = `{"period":"2026-12-01","days":{"from":"2026-12-01","to":"2026-12-01"},"count":4,"state":"complete"}`
		whole  = `{"period":"2026-12-02","days":{"from":"2026-12-02","to":"2026-12-02"},"count":2,"state":"complete"}`
	)
	chinese, err := locale.All().Named("zh-CN")
	if err != nil {
		t.Fatal(err)
	}
	partial := strings.Replace(whole, "complete", "partial", 1)
	overview := func(now string) string {
		return `"points":[` + now + `],"headlines":[{"unit":"day","current":` + now + `,"previous":` + before + `,"comparable":` + before + `,"change":-0.5}]`
	}
	breakdown := func(state string) string {
		now, previous := `"count":2,"state":"`+state+`"`, `"previous":{"count":4,"state":"complete"}`
		return `"by":["city"],"users":{` + now + `},` + previous + `,"previous_days":{"from":"2026-12-01","to":"2026-12-01"},"rows":[{"values":["北京"],` + now + `,` + previous + `}]`
	}
	for _, c := range []struct {
		analysis, params, result, want string
		compared                       bool
		chinese                        string
	}{
		{"overview", "q=signin", overview(whole), "against", true, "日活 · 2026年12月2日（周三）"},
		{"overview", "q=signin", overview(partial), "Not compared", false, "未与 2026年12月1日对比"},
		{"breakdown", "q=signin", breakdown("complete"), "2 fewer", true, "减少 2 人（环比 −50.0%）"},
		{"breakdown", "q=signin", breakdown("partial"), "Not compared", false, "2026年12月2日共 "},
		{"breakdown", "q=all", breakdown("complete"), "compared with itself", false, "没有历史数据"},
		{"trend", "q=signin", `"unit":"day","series":[{"name":"signin","points":[` + partial + `],"previous":[` + before + `]}]`, "Tue 1 Dec 2026: ", false, "2026年12月1日（周二）："},
	} {
		var answer report.Answer
		frozen := `{"report":{"analysis":"` + c.analysis + `","params":"` + c.params + `"},"result":{"from":"2026-12-02","to":"2026-12-02",` + c.result + `}}`
		if err := json.Unmarshal([]byte(frozen), &answer); err != nil {
			t.Fatal(err)
		}
		var page strings.Builder
		if err := InFull(layout.Links{Unlinked: true}, answer, "").Render(t.Context(), &page); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(page.String(), c.want) || strings.Contains(page.String(), "−50.0%") != c.compared {
			t.Errorf("%s is drawn as %s, want %q, and a change: %t", frozen, page.String(), c.want, c.compared)
		}
		page.Reset()
		if err := InFull(layout.Links{Unlinked: true}, answer, "").Render(locale.With(t.Context(), chinese), &page); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(page.String(), c.chinese) {
			t.Errorf("%s is drawn in Chinese as %s, want %q", frozen, page.String(), c.chinese)
		}
	}
}
