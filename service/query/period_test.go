package query_test

import (
	"strings"
	"testing"
)

func TestChinesePeriodsArePrintedInTheirShortForms(t *testing.T) {
	for text, want := range map[string]string{
		"a[昨天]":                     "a[yesterday]",
		"a【最近 7 天】":                 "a[last 7d]",
		"a[本周]":                     "a[this week]",
		"a[上个月～前天]":                 "a[last month..today-2d]",
		"a[2026年12月1日（周二）]":         "a[2026-12-01]",
		"a[2026年第49周]":              "a[2026-W49]",
		"a[2026年12月1日9时]":           "a[2026-12-01T09]",
		"a[2026年12月1日。。7日]":         "a[2026-12-01..2026-12-07]",
		"days(a[2026年12月1日至今]) > 1": "days(a[2026-12-01..today]) > 1",
	} {
		if got := outcome(text); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestMistakesInChinesePeriods(t *testing.T) {
	for text, want := range map[string]string{
		"a[2026年2月30日]":    `invalid_query at 3: "2026-02-30" is not a day of the calendar`,
		"a[2026年12月1日24时]": `invalid_query at 3: "2026-12-01t24" is not a period`,
		"a[今天至昨天]":         `invalid_query at 3: the period "today..yesterday" ends before it begins`,
		"a[下周]":            `invalid_query at 3: "下周" is not a period`,
	} {
		if got := outcome(text); !strings.HasPrefix(got, want) {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}
