package importer

import (
	"strings"
	"testing"

	"rollcall/locale"
	"rollcall/service/message"
)

func chinese(t *testing.T) *locale.Language {
	t.Helper()
	language, err := locale.All().Named("zh-CN")
	if err != nil {
		t.Fatal(err)
	}
	return language
}

func TestSummaryIsWordedAfterTheImport(t *testing.T) {
	t.Parallel()
	zh := chinese(t)
	summary := wantRead(t, "user,date\n1,2026-04-03\n2,2026-02-30\ntotal,2\n", Options{Event: "signin", SkipBadRows: true}, "1 signin 2026-04-03")
	sent, shown := locale.Reworded(zh, summary), summary.Table().In(zh)
	lastRow := shown.Rows[len(shown.Rows)-1]
	for _, c := range []struct{ got, want string }{
		{sent.Notes[0], "第 4 行是合计行，已忽略。"},
		{sent.BadRows[0].Cause, "“2026-02-30”不是有效日期"},
		{sent.Columns[1].Uses[0], "time"},
		{zh.Say(summary.BadRowMessages()[0]), "第 3 行第 2 列（date）：“2026-02-30”不是有效日期"},
		{lastRow[0].String(), "第 2 列（date）"},
		{lastRow[1].String(), "时间"},
		{summary.BadRows[0].Cause, `"2026-02-30" is not a day of the calendar`},
		{summary.BadRowMessages()[0].String(), summary.BadRows[0].Error()},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestRefusalsAreWordedInChinese(t *testing.T) {
	t.Parallel()
	zh := chinese(t)
	for file, want := range map[string]string{
		"user,date\n1,03/04/2026\n":  "--date-order dmy（即 2026年4月3日）",
		`{"rows":[{"user_id":1}]}`:   `jq '.["rows"]'`, // a command keeps its own quotes
		strings.Repeat("1,", 20_000): "第 1 行超过了单行 16,384 列的上限",
	} {
		_, _, err := readFrom(t, strings.NewReader(file), Options{Event: "signin"})
		if err == nil {
			t.Fatalf("%q was read", shorten(file))
		}
		if got := zh.Say(message.Of(err)); !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}
