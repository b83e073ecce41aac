package query

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"rollcall/service/fault"
	"rollcall/service/period"
)

// ParsePeriod reads a period on its own, without its square brackets.
func ParsePeriod(text string) (Period, error) { return parsePeriod(token{text: text}) }

// parsePeriod checks the text between square brackets, and gives it its usual
// case and spacing.
func parsePeriod(t token) (Period, error) {
	trimmed := strings.TrimLeftFunc(t.text, unicode.IsSpace)
	at := t.at + 1 + At(utf8.RuneCountInString(t.text[:len(t.text)-len(trimmed)]))
	text := period.Shorten(strings.Join(strings.Fields(strings.Map(narrow, trimmed)), " "))
	lower, upper := strings.ToLower(text), strings.ToUpper(text)
	if lower == Ever {
		return Period{at, Ever}, nil
	}
	if hour, ok := period.ParseHour(upper); ok && period.Calendar().Contains(hour.Day) {
		return Period{at, upper}, nil
	}
	if err := checkRange(lower); err != nil {
		return Period{}, fault.At(int(at), "%w", err)
	}
	return Period{at, respell.Replace(lower)}, nil
}

var respell = strings.NewReplacer(" ", "", "last", "last ", "this", "this ", "-w", "-W")

// checkRange refuses only what is wrong whatever today is.
func checkRange(text string) error {
	// From the calendar's last day, counting back has the most room.
	today := period.Calendar().To
	parts := []string{text}
	if ends := strings.Split(text, ".."); len(ends) == 2 && anchor(ends[0]) != anchor(ends[1]) {
		parts = ends
	}
	for _, part := range parts {
		if _, err := period.Parse(part, today); err != nil {
			return err
		}
	}
	return nil
}

// anchor says how an end of a range moves with today. Two ends that move alike
// keep their order.
func anchor(end string) string {
	switch end = strings.TrimSpace(end); {
	case strings.IndexFunc(end, unicode.IsDigit) == 0:
		return ""
	case strings.HasSuffix(end, "m"):
		return "by months"
	case strings.HasSuffix(end, "week"), strings.HasSuffix(end, "month"):
		return end
	default:
		return "by days"
	}
}
