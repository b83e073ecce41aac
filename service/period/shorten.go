package period

import (
	"regexp"
	"strings"
	"time"
)

var (
	unitWordPattern = regexp.MustCompile(`(\d) *(?:(d)(?:ays?)?|(w)(?:eeks?)?|(m)(?:onths?)?)$`)
	spanPattern     = regexp.MustCompile(`^\d{1,5} *([dwm]|(day|week|month)s?)$`)
)

// Shorten rewrites a period that is spelled as pages show it, such as 7 days, last 2 weeks, 1 Dec 2026,
// December 2026 or 1 – 7 Dec 2026, in the short forms of [Parse]. It does the same for Chinese, such as 昨天,
// 最近7天 or 2026年12月1日至7日, and gives the hour 2026年12月1日9时 as [ParseHour] reads it. Any other text stays as it is.
func Shorten(text string) string {
	ends := strings.Split(shortenChinese(text), "..")
	for i, end := range ends {
		words := strings.Join(strings.Fields(strings.ToLower(end)), " ")
		if spanPattern.MatchString(words) {
			words = "last " + words
		}
		if days, ok := parseShown(words); ok {
			ends[i] = days
		} else if unitWordPattern.MatchString(words) {
			ends[i] = unitWordPattern.ReplaceAllString(words, "$1$2$3$4")
		}
	}
	return strings.Join(ends, "..")
}

// parseShown reads a day, a month or a range of days that names its month.
func parseShown(text string) (short string, ok bool) {
	if !strings.Contains(text, " ") {
		return "", false
	}
	first, last, ranged := strings.Cut(strings.ReplaceAll(text, " - ", "–"), "–")
	if !ranged {
		if month, ok := parseAny(text, "Jan 2006", "January 2006"); ok {
			return Monthly.Label(month), true
		}
		day, ok := parseShownDay(text)
		return day.String(), ok
	}
	to, ok := parseShownDay(last)
	// The first day leaves out the year, or the month too, if the last has the same.
	for _, omitted := range []string{"", to.UTC().Format(" 2006"), to.UTC().Format(" Jan 2006")} {
		if from, found := parseShownDay(strings.TrimSpace(first) + omitted); found && ok {
			return from.String() + ".." + to.String(), true
		}
	}
	return "", false
}

func parseShownDay(text string) (Day, bool) {
	return parseAny(strings.TrimSpace(text), "2 Jan 2006", "2 January 2006", "Mon 2 Jan 2006")
}

func parseAny(text string, layouts ...string) (Day, bool) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			return DayOf(t), true
		}
	}
	return 0, false
}
