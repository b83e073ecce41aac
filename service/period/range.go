package period

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"rollcall/service/fault"
)

// Range is the days from From to To, both included.
type Range struct {
	From Day `json:"from"`
	To   Day `json:"to"`
}

// Calendar is the days that Rollcall accepts anywhere: the years 1900 to 2199.
func Calendar() Range { return Range{Date(1900, 1, 1), Date(2199, 12, 31)} }

// Len counts the days; it is 0 for a range that ends before it begins.
func (r Range) Len() int { return max(0, int(r.To-r.From)+1) }

// Contains reports whether the day lies in the range.
func (r Range) Contains(d Day) bool { return r.From <= d && d <= r.To }

// Overlaps reports whether two ranges have a day in common.
func (r Range) Overlaps(other Range) bool { return max(r.From, other.From) <= min(r.To, other.To) }

// String gives the shortest text that Parse reads back as the same range.
func (r Range) String() string {
	for _, unit := range []Unit{Daily, Weekly, Monthly} {
		if unit.Of(r.From) == r {
			return unit.Label(r.From)
		}
	}
	return r.From.String() + ".." + r.To.String()
}

var (
	dayPattern   = regexp.MustCompile(`^\d{4}-\d\d?-\d\d?$`)
	weekPattern  = regexp.MustCompile(`^(\d{4})-w(\d\d?)$`)
	agoPattern   = regexp.MustCompile(`^today *- *(\d{1,5}) *([dwm])$`)
	lastPattern  = regexp.MustCompile(`^last *(\d{1,5}) *([dwm])$`)
	namedPattern = regexp.MustCompile(`^(this|last) *(week|month)$`)
	unitByLetter = map[string]Unit{"d": Daily, "w": Weekly, "m": Monthly}
)

// Parse reads a period, in any letter case: a day (2026-12-01), an ISO week
// (2026-W49), a month (2026-12), today, yesterday, a day counted back from
// today (today-7d, with d, w or m), a span that ends today (last 7d), this or
// last week or month of the calendar, or two of these joined by "..".
// It also reads what [Shorten] rewrites.
func Parse(text string, today Day) (Range, error) {
	first, last, joined := strings.Cut(Shorten(text), "..")
	r, err := parseOne(first, today)
	if err != nil {
		return Range{}, err
	}
	if joined {
		end, err := parseOne(last, today)
		if err != nil {
			return Range{}, err
		}
		r.To = end.To
	}
	if r.Len() == 0 {
		return Range{}, fault.New(fault.InvalidInput, "the period %q ends before it begins", text)
	}
	if all := Calendar(); !all.Contains(r.From) || !all.Contains(r.To) {
		return Range{}, fault.New(fault.InvalidInput, "the period %q lies outside the years 1900 to 2199", text)
	}
	return r, nil
}

func parseOne(typed string, today Day) (Range, error) {
	text := strings.ToLower(strings.TrimSpace(typed))
	switch {
	case text == "today":
		return Daily.Of(today), nil
	case text == "yesterday":
		return Daily.Of(today - 1), nil
	case dayPattern.MatchString(text):
		day, err := ParseDay(text)
		return Daily.Of(day), err
	}
	if m := agoPattern.FindStringSubmatch(text); m != nil {
		return Daily.Of(unitByLetter[m[2]].Add(today, -digits(m[1]))), nil
	}
	if m := lastPattern.FindStringSubmatch(text); m != nil {
		return Range{unitByLetter[m[2]].Add(today, -digits(m[1])) + 1, today}, nil
	}
	if m := namedPattern.FindStringSubmatch(text); m != nil {
		current := Unit(m[2]).Of(today)
		if m[1] == "last" {
			return Unit(m[2]).Of(current.From - 1), nil
		}
		return Range{current.From, today}, nil
	}
	if m := weekPattern.FindStringSubmatch(text); m != nil {
		return isoWeek(digits(m[1]), digits(m[2]))
	}
	if month, err := time.Parse("2006-1", text); err == nil {
		return Monthly.Of(DayOf(month)), nil
	}
	return Range{}, fault.New(fault.InvalidInput,
		"%q is not a period; write a day (2026-12-01), a week (2026-W49), a month (2026-12), today, yesterday, today-7d, last 7d or last month",
		strings.TrimSpace(typed))
}

func isoWeek(year, week int) (Range, error) {
	// 4 January is always in week 1.
	r := Weekly.Of(Weekly.Add(Date(year, time.January, 4), week-1))
	if found, _ := r.From.UTC().ISOWeek(); found != year {
		return Range{}, fault.New(fault.InvalidInput, "%d has no week %d", year, week)
	}
	return r, nil
}

// digits converts what a pattern has already matched as a short number.
func digits(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}
