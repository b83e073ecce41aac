package query_test

import (
	"testing"

	"pgregory.net/rapid"

	"rollcall/service/query"
)

func TestParseProperty(t *testing.T) {
	for text, want := range map[string]string{
		"{platform}": "platform", " ｛ 平台 ｝ ": "平台", `{"app version"}`: "app version", "{“a}b”}": "a}b", "{$os}": "$os",
		"platform": "", "{platform": "", "{}": "", "{": "", "": "",
	} {
		if got, ok := query.ParseProperty(text); got != want || ok != (want != "") {
			t.Errorf("%q gives %q and %t, want %q", text, got, ok, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		name := texts.Draw(t, "name")
		if got, ok := query.ParseProperty(query.PrintProperty(name)); got != name || !ok {
			t.Fatalf("%s gives %q and %t", query.PrintProperty(name), got, ok)
		}
	})
}
