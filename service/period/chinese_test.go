package period_test

import (
	"strings"
	"testing"

	"rollcall/service/period"
)

// What is relative in Chinese must be so in its short form too, which is what a saved query keeps.
func TestChinesePeriods(t *testing.T) {
	today := period.Date(2026, 12, 25)
	for short, spellings := range map[string][]string{
		"today":      {"今天", "今日", " 今天　"},
		"yesterday":  {"昨天", "昨日"},
		"today-2d":   {"前天", "两天前"},
		"this week":  {"本周", "这周"},
		"last week":  {"上周"},
		"this month": {"本月", "这个月"},
		"last month": {"上月", "上个月"},
		"today-7d":   {"7天前", "7 天前", "７日前"},
		"today-2w":   {"2周前"},
		"today-3m":   {"3个月前"},
		"last 7d":    {"最近7天", "近7天", "过去7天", "最近 7 日", "近七天", "7 天"},
		"last 1w":    {"最近1周", "近一周"},
		"last 3m":    {"过去3个月", "3 个月"},
		"2026-12-01": {"2026年12月1日", "2026年12月01号", "2026 年 12 月 1 日", "２０２６年１２月１日", "2026年12月1日（周二）", "2026年12月1日 星期二"},
		"2026-12":    {"2026年12月"},
		"2026-W49":   {"2026年第49周", "2026 年第 49 周"},
		"2026-12-01..2026-12-07": {
			"2026年12月1日至7日", "2026年12月1日到7号", "2026年12月1日~7日", "2026年12月1日 ～ 12月7日", "2026年12月1日..7日",
			"2026年12月1日（周二）至2026年12月7日（周一）", "2026-12-01~2026-12-07", "2026-12-01至2026-12-07", "1 Dec 2026 至 7 Dec 2026",
		},
		"2026-11-30..2026-12-06": {"2026年11月30日至12月6日"},
		"2026-12-28..2027-01-03": {"2026年12月28日至2027年1月3日"},
		"2026-01..2026-03":       {"2026年1月至3月"},
		"2026-W49..2026-W50":     {"2026年第49周至第50周", "2026年第49周至50周"},
		"2026-12-01..today":      {"2026年12月1日至今", "2026年12月1日..today"},
		"today-7d..yesterday":    {"7天前到昨天"},
	} {
		for _, text := range spellings {
			if got := period.Shorten(text); got != short {
				t.Errorf("%s is shortened to %s, want %s", text, got, short)
			}
			if _, err := period.Parse(text, today); err != nil {
				t.Errorf("%s: %v", text, err)
			}
		}
	}
}

func TestChineseHours(t *testing.T) {
	for text, want := range map[string]string{"2026年12月1日9时": "2026-12-01T09", "2026年12月1日 0 点": "2026-12-01T00"} {
		if got := period.Shorten(text); got != want {
			t.Errorf("%s is shortened to %s, want %s", text, got, want)
		}
	}
}

func TestMistakesInChinesePeriods(t *testing.T) {
	for text, want := range map[string]string{
		"2026年2月30日":         `"2026-02-30" is not a day of the calendar`,
		"2026年2月1日至30日":      `"2026-02-30" is not a day of the calendar`,
		"2026年13月":           `"2026-13" is not a period`,
		"2025年第53周":          "2025 has no week 53",
		"2026年12月7日至1日":      `the period "2026年12月7日至1日" ends before it begins`,
		"2026年12月28日至1月3日":   "ends before it begins",
		"最近0天":               "ends before it begins",
		"1800年1月":            "lies outside the years",
		"12月1日":              `"12月1日" is not a period`,
		"12月":                `"12月" is not a period`,
		"7日":                 `"7日" is not a period`,
		"第49周":               `"第49周" is not a period`,
		"2026年":              `"2026年" is not a period`,
		"2026年12月1日至2027年3日": `"2027年3日" is not a period`,
		"2026年1 2月":          `"2026年1 2月" is not a period`,
		"昨天至":                `"昨天至" is not a period`,
		"昨天至下周":              `"下周" is not a period`,
	} {
		if days, err := period.Parse(text, period.Date(2026, 12, 25)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s is %s, %v; want %s", text, days, err, want)
		}
	}
}
