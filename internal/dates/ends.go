package dates

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"rollcall/service/fault"
	"rollcall/service/period"
)

// Ends is the parameters from and to, with each time replaced by its day.
type Ends struct {
	From, To string
	// Widened names an end whose time lies inside its day, so that the days hold more than the times did.
	Widened string
}

// ReadEnds replaces an ISO time or Unix milliseconds in from and to by its day in a zone, and leaves other text for
// period.Parse. A range that ends at midnight has nothing of the day that then begins.
func ReadEnds(from, to string, zone *time.Location) (Ends, error) {
	ends := Ends{From: from, To: to}
	first, err := readTime("from", from, zone)
	if err != nil {
		return ends, err
	}
	last, err := readTime("to", to, zone)
	if err != nil {
		return ends, err
	}
	if !last.IsZero() && last.Before(first) {
		return ends, fault.Invalid("from", "the range begins on %s, after it ends on %s", first.Format(time.DateTime), last.Format(time.DateTime))
	}
	if !last.IsZero() {
		day := period.DayOf(last)
		if last.After(first) {
			day = period.DayOf(last.Add(-time.Nanosecond))
		}
		if ends.To = day.String(); (day + 1).Start(zone).Sub(last) > time.Second { // 23:59:59 is the end of a day too
			ends.Widened = "to"
		}
	}
	if !first.IsZero() {
		day := period.DayOf(first)
		if ends.From = day.String(); first.After(day.Start(zone)) {
			ends.Widened = "from"
		}
	}
	return ends, nil
}

var (
	// A URL turns the + of an offset into a space.
	isoTime = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d(?:\.\d{1,9})?)?(?:(Z)|([-+ ])(\d\d)(?::?(\d\d))?)?$`)
	// A shorter number, such as 20261201, is not taken for a time at all.
	longNumber = regexp.MustCompile(`^\d{9,}$`)
)

// readTime gives the zero Time for text that does not look like a time.
func readTime(field, text string, zone *time.Location) (time.Time, error) {
	text = strings.ToUpper(strings.TrimSpace(text))
	if longNumber.MatchString(text) {
		// Seconds, and dates such as 202612010930, would be milliseconds of the 1970s.
		milliseconds, _ := strconv.ParseInt(text, 10, 64) // too many digits give the largest number
		if milliseconds < period.Date(1980, 1, 1).UTC().UnixMilli() || milliseconds >= (period.Calendar().To+1).UTC().UnixMilli() {
			return time.Time{}, fault.Invalid(field, "%.40s is not a time from 1980 to 2199 in Unix milliseconds, such as 1796083200000; if it counts seconds, add 000", text)
		}
		return time.UnixMilli(milliseconds).In(zone), nil
	}
	m := isoTime.FindStringSubmatch(text)
	if m == nil {
		return time.Time{}, nil
	}
	utc, sign, offset := m[4], m[5], "Z"
	if sign != "" {
		offset = strings.ReplaceAll(sign, " ", "+") + m[6] + ":" + cmp.Or(m[7], "00")
	}
	t, err := time.Parse(time.RFC3339, m[1]+"T"+m[2]+cmp.Or(m[3], ":00")+offset)
	if err != nil || !period.Calendar().Contains(period.DayOf(t)) {
		return time.Time{}, fault.Invalid(field, "%q is not a time from 1900 to 2199; write it like 2026-12-01T09:30:00+08:00", text)
	}
	if utc == "" && sign == "" { // it is what the zone's own clocks show
		return period.DayOf(t).At(t.Hour(), t.Minute(), zone).Add(t.Sub(t.Truncate(time.Minute))), nil
	}
	return t.In(zone), nil
}
