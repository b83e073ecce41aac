package query

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"rollcall/service/fault"
	"rollcall/service/period"
)

// parsePeriod checks the text between square brackets, and gives it its usual
// case and spacing.
func parsePeriod(t token) (Period, error) {
	trimmed := strings.TrimLeftFunc(t.text, unicode.IsSpace)
	at := t.at + 1 + At(utf8.RuneCountInString(t.text[:len(t.text)-len(trimmed)]))
	text := strings.Join(strings.Fields(strings.Map(narrow, trimmed)), " ")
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

var respell = strings.NewReplacer(" ", "", "last", "last ", "-w", "-W")

// checkRange refuses only what is wrong whatever today is.
func checkRange(text string) error {
	// From the calendar's last day, counting back has the most room.
	today := period.Calendar().To
	if first, last, joined := strings.Cut(text, ".."); joined && anchor(first) != anchor(last) {
		if _, err := period.Parse(first, today); err != nil {
			return err
		}
		// Alone, last must not pass for a range of its own.
		text = period.Calendar().From.String() + ".." + last
	}
	_, err := period.Parse(text, today)
	return err
}

// anchor says how an end of a range moves with today. Two ends that move alike
// keep their order.
func anchor(end string) period.Unit {
	switch end = strings.TrimSpace(end); {
	case strings.IndexFunc(end, unicode.IsDigit) == 0:
		return ""
	case strings.HasSuffix(end, "m"):
		return period.Monthly
	default:
		return period.Daily
	}
}
