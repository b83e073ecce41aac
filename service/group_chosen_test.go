package service_test

import (
	"slices"
	"strings"
	"testing"

	"rollcall/service"
)

func TestASplitIsLimitedToChosenValues(t *testing.T) {
	t.Parallel()
	f := newMarket(t)
	f.move("Paris, Texas", "6")
	f.move("(no value)", "7")
	f.trade("app:a", "24 1 ios", "24 7 ios")
	f.trade("app:b", "24 2 web")
	f.trade("app:c", "21 2 web")
	const trend, rows, thursday = "trend?q=signin&from=2026-12-23&to=2026-12-24&by=", "breakdown?q=signin" + workweek + "&by=", "&to=2026-12-24"
	f.expectTables(map[string]string{
		trend + "city&only=上海&only=北京&top=1":                                  "23,2,0 | 24,2,1",
		trend + "city&only=Paris, Texas&only=上海&only= 上海 &only=":              "23,0,0 | 24,1,0",
		trend + "{platform}&only=web&only=(no value)":                         "23,1,0 | 24,1,0",
		"trend?metric=sum(order, revenue)&by=city&only=广州&only=北京" + workweek: "21,20,0 | 22,0,0 | 23,30,0 | 24,15.5,0",
		rows + "city&only=(no value)&only=Paris, Texas&only=北京":               `北京,2,0.4 | (no value),1,0.2 | "Paris, Texas",0,0`,
		rows + "city&by={platform}&only=上海&only=Paris, Texas":                 `上海,android,1,0.2 | "Paris, Texas",(no value),0,0`,
		rows + "{platform}&by=city&only=android":                              "android,上海,1,0.2 | android,北京,1,0.2",
		`breakdown?q=app:a&by=city&only="(no value)"` + thursday:              "(no value),1,0.5",
		`breakdown?q=app:a&by=city&only=(no value)` + thursday:                "(no value),0,0",
		"breakdown?q=signin&by={platform}&only=web&to=2026-12-22":             "web,0,0",
		"breakdown?q=signin[2026-12-22]&by={platform}&only=web":               "web,0,0",
		"breakdown?q=app:*&by=name&only=app:c&only=app:b" + thursday:          "app:b,1,0.3333333333333333 | app:c,0,0",
		"breakdown?metric=sum(order, revenue)&by=city&only=上海&to=2026-12-24":  "上海,0,0,0",
		"breakdown?q=signin&by=city&only=上海&compare=previous&to=2026-12-23":   "上海,0,0,1",
		"breakdown?metric=times(order)&by={platform}&only=android" + thursday: "android,1,1,0.5",
	})
	retention := f.answerTo("retention?start=signin&by=city&only=Paris, Texas&only=上海&from=2026-12-21&to=2026-12-21").(*service.RetentionResult)
	if g := retention.Groups; len(g) != 2 || g[0].Size != 1 || orNull(g[1].Value) != "Paris, Texas" || g[1].Size != 0 {
		t.Errorf("the groups of the retention are %+v, want 上海 and an empty one", g)
	}
	f.expectRefusals(map[string]string{
		trend + "city&only=北京&only=北亰":                   "only: city has no value 北亰; did you mean 北京?",
		trend + "{platform}&only=iso":                    "only: platform has no value iso",
		trend + "city&only=a%0Ab":                        "only: line break",
		trend + "city" + strings.Repeat("&only=北京", 101): "only: up to 100 values",
		rows + "city&by={platform}&only=ios":             "only: only limits the first",
		"breakdown?q=app:*&by=name&only=signin":          "only: app:* has no name signin",
	})
	for question, note := range map[string]string{
		trend + "&only=北京":            "only is not used, because nothing is split: it goes with by.",
		trend + "city&only=北京&top=3":  "top is not used, because only chooses the values.",
		rows + "city&only=北京&only=上海": "The split is limited to 2 chosen values of city.",
	} {
		result, err := f.Run(t.Context(), f.requestFor(question))
		if f.must(err); !slices.Contains(result.Summary().Notes, note) {
			t.Errorf("%s has the notes %q, want %q", question, result.Summary().Notes, note)
		}
	}
}
