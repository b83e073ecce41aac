package builder_test

import (
	"testing"

	"rollcall/views/builder"
)

func TestTheDatesOfAConditionMayBeChinese(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"2026年12月1日", "昨天", "signin[2026-12-01..yesterday]"},
		{"2026年12月1日", "2026-12-01", "signin[2026-12-01]"},
		{"上周", "上周", "signin[last week]"},
	} {
		row := builder.Row{Verb: builder.Did, Name: "signin", Period: builder.Dates, From: c.from, To: c.to}
		if got, err := row.Query(); err != nil || got != c.want {
			t.Errorf("%s to %s gives %s, %v; want %s", c.from, c.to, got, err, c.want)
		}
	}
}
