package period

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

var chineseNames = map[string]string{
	"今天": "today", "今日": "today", "昨天": "yesterday", "昨日": "yesterday", "前天": "today-2d",
	"本周": "this week", "这周": "this week", "上周": "last week",
	"本月": "this month", "这个月": "this month", "上月": "last month", "上个月": "last month",
}

var (
	chineseUnits    = map[string]string{"天": "d", "日": "d", "周": "w", "个月": "m"}
	chineseNumerals = map[string]int{"一": 1, "两": 2, "二": 2, "三": 3, "四": 4, "五": 5, "六": 6, "七": 7, "八": 8, "九": 9, "十": 10}
)

const chineseSpan = `(\d{1,5}|[一两二三四五六七八九十])(天|日|周|个月)`

var (
	chineseJoinPattern  = regexp.MustCompile(`^(.+?)(?:至|到|~|〜|\.\.)(.+)$`)
	chineseSpacePattern = regexp.MustCompile(`[\s\p{Z}]*([\p{Han}()])[\s\p{Z}]*`)
	chineseAgoPattern   = regexp.MustCompile(`^` + chineseSpan + `前$`)
	chineseLastPattern  = regexp.MustCompile(`^(最近|近|过去)?` + chineseSpan + `$`)
	chineseWeekPattern  = regexp.MustCompile(`^(?:(\d{4})年)?第?(\d\d?)周$`)
	chineseDatePattern  = regexp.MustCompile(`^(?:(\d{4})年)?(?:(\d\d?)月)?(?:(\d\d?)[日号](?:\(?(?:周|星期)[一二三四五六日天]\)?)?(?:(\d\d?)[时点])?)?$`)
)

// shortenChinese is Shorten for the Chinese in a period. It leaves an end that it cannot read for Parse to refuse.
func shortenChinese(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || r == '~' }) {
		return text
	}
	folded := strings.TrimSpace(width.Fold.String(text))
	ends := []string{folded}
	if m := chineseJoinPattern.FindStringSubmatch(folded); m != nil {
		ends = m[1:]
	}
	var reader chineseReader
	for i, end := range ends {
		words := chineseSpacePattern.ReplaceAllString(strings.TrimSpace(end), "$1")
		if i > 0 && words == "今" { // as in 上月至今
			words = "今天"
		}
		ends[i] = cmp.Or(chineseNames[words], reader.week(words), reader.date(words), countedBack(words), end)
	}
	if short := strings.Join(ends, ".."); short != folded {
		return short
	}
	return text
}

// chineseReader holds what the first end of a range has said, which the last may leave out: 2026年12月1日至7日.
// Its methods give the short form of an end, or "" for one of another form.
type chineseReader struct {
	year, month string
	inWeeks     bool
}

func (r *chineseReader) week(words string) string {
	m := chineseWeekPattern.FindStringSubmatch(words)
	if m == nil || m[1] == "" && !r.inWeeks {
		return ""
	}
	r.year, r.inWeeks = cmp.Or(m[1], r.year), true
	return fmt.Sprintf("%s-W%02d", r.year, digits(m[2]))
}

// date reads a month, a day or an hour. It does not ask whether the calendar has it, since Parse says why not.
func (r *chineseReader) date(words string) string {
	m := chineseDatePattern.FindStringSubmatch(words)
	if m == nil || m[2] == "" && (m[1] != "" || m[3] == "") {
		return ""
	}
	year, month, day, hour := cmp.Or(m[1], r.year), cmp.Or(m[2], r.month), m[3], m[4]
	if year == "" || month == "" {
		return ""
	}
	r.year, r.month = year, month
	short := fmt.Sprintf("%s-%02d", year, digits(month))
	if day != "" {
		short += fmt.Sprintf("-%02d", digits(day))
	}
	if hour != "" {
		short += fmt.Sprintf("T%02d", digits(hour))
	}
	return short
}

// countedBack reads 7天前 and 最近7天, and gives "" for anything else.
func countedBack(words string) string {
	span := func(number, unit string) string {
		return strconv.Itoa(cmp.Or(chineseNumerals[number], digits(number))) + chineseUnits[unit]
	}
	if m := chineseAgoPattern.FindStringSubmatch(words); m != nil {
		return "today-" + span(m[1], m[2])
	}
	// 7天 alone is a span, as 7 days is, but 7日 alone is a day of some month.
	if m := chineseLastPattern.FindStringSubmatch(words); m != nil && (m[1] != "" || m[3] != "日") {
		return "last " + span(m[2], m[3])
	}
	return ""
}
