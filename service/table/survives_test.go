package table_test

import (
	"strings"
	"testing"

	"rollcall/service/table"
)

func TestSurvivesCSV(t *testing.T) {
	t.Parallel()
	for texts, want := range map[string]bool{
		"0|42|13800138000|999999999999999|ann|张三|u007|a,b|a@example.com|10.0.0.1|555-1234|mark1|may|1e|550e8400-e29b-41d4-a716-446655440000": true,
		"+8613800138000|=1+1|-5|@ann|007|00|1000000000000000|1234567890123456789|1e5|12E345|1.10|1,000|50%|$5|(5)| 42|１２３":                   false,
		"2026-12-01|1-2|3/4/26|12-2026|2026-12-01 09:00|9:30|MARCH1|sept2|1-Dec|2026年12月1日|true":                                             false,
	} {
		for text := range strings.SplitSeq(texts, "|") {
			if got := table.SurvivesCSV(text); got != want {
				t.Errorf("%q survives: %t, want %t", text, got, want)
			}
		}
	}
}
