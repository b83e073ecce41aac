package importer

import (
	"errors"
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"rollcall/service/period"
)

// What can be wrong with a date. explain puts it into words, together with the cell.
var (
	errNotDate    = errors.New("no date")
	errNoSuchDay  = errors.New("no such day")
	errNotInOrder = errors.New("no such day in the given order")
	errClock      = errors.New("bad time of day")
	errZone       = errors.New("bad time zone")
)

// stamp is a date, with or without a time, as it was written.
type stamp struct {
	// open says that the date is three numbers whose order the column must
	// decide. It is then in parts, and not in day.
	open  bool
	parts [3]datePart
	day   period.Day
	// serial says that day was counted from 1900, as Excel usually does.
	serial bool

	timed bool
	clock time.Duration
	// zoned says that clock is offset ahead of UTC, and not in the store's zone.
	zoned  bool
	offset time.Duration
	// zoneName is what stands in place of an offset, such as CST. It comes with errZone.
	zoneName string
}

// datePart is a number with its count of digits, or a month's name, which has 0 digits.
type datePart struct{ value, digits int32 }

var (
	monthNames   = strings.Fields("january february march april may june july august september october november december")
	weekdayNames = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
)

// yearLast is how date, ctime, Java and Twitter write a time: May 17 20:05:03 +0000 2026.
var yearLast = regexp.MustCompile(`^(\w+ +\d\d?) (\d\d?:.*) (\d{4})$`)

func isDate(cell string) bool {
	_, err := parseStamp(cell)
	return err == nil
}

func isTimed(cell string) bool {
	s, err := parseStamp(cell)
	return err == nil && s.timed
}

// isClock recognises a time of day without a date.
func isClock(cell string) bool {
	return strings.ContainsAny(cell, ":：时点") && new(stamp).readClock(&scanner{norm.NFKC.String(cell)}) == nil
}

// parseStamp reads every spelling of a date that does not depend on other rows.
func parseStamp(cell string) (s stamp, err error) {
	if !s.readISO(cell) {
		s = stamp{}
		err = s.read(cell)
	}
	return s, err
}

func (s *stamp) read(cell string) error {
	// NFKC turns full-width digits, and the narrow space before PM, into ASCII.
	in := scanner{norm.NFKC.String(unguard(cell))}
	if last := len(in.rest) - 1; last > 0 && in.rest[0] == '[' && in.rest[last] == ']' {
		in.rest = in.rest[1:last] // as in a web server's log
	}
	if ahead := in; in.rest != "" && isDigit(in.rest[0]) {
		if _, digits := ahead.number(); digits > 4 {
			return s.readNumber(&in)
		}
	}
	if in.name(weekdayNames) > 0 {
		in.take(",", ".")
		in.spaces()
	}
	if ahead := in; ahead.name(monthNames) > 0 {
		in.rest = yearLast.ReplaceAllString(in.rest, "$1 $3 $2")
	}
	if err := s.readDate(&in); err != nil || in.rest == "" {
		return err
	}
	in.take("日", "号", " 日", " 号", ".")
	in.spaces()
	if in.take("星期", "周") {
		in.take("一", "二", "三", "四", "五", "六", "日", "天")
	}
	if in.rest == "" {
		return nil
	}
	in.take("T", ",", ":", "_")
	in.spaces()
	in.take("at ")
	return s.readClock(&in)
}

func (s *stamp) readDate(in *scanner) error {
	if strings.HasPrefix(in.rest[min(4, len(in.rest)):], "-W") {
		return s.readWeekDate(in)
	}
	chinese := false
	for i := range s.parts {
		if i > 0 {
			spaced := in.spaces()
			chinese = chinese || i == 1 && strings.HasPrefix(in.rest, "年")
			if !in.take("-", "/", ".", ",", "年", "月") && !spaced {
				return errNotDate
			}
			in.spaces()
		}
		value, digits := in.number()
		if digits == 0 {
			value = int64(in.name(monthNames))
		} else if i < 2 && in.rest != "" && in.rest[0] >= 'N' {
			in.take("st", "nd", "rd", "th")
		}
		if digits > 4 || digits == 0 && (value == 0 || i == 2) {
			return errNotDate
		}
		s.parts[i] = datePart{int32(value), int32(digits)}
	}
	var fixed order
	switch first, second, third := s.parts[0], s.parts[1], s.parts[2]; {
	case first.digits == 4 || chinese:
		fixed = ymd
	case first.digits == 0:
		fixed = mdy
	case second.digits == 0:
		fixed = dmy
	case first.digits > 2 || second.digits > 2 || third.digits == 3:
		return errNotDate
	default:
		s.open = true
		return nil
	}
	var ok bool
	if s.day, ok = s.dayIn(fixed); !ok {
		return errNoSuchDay
	}
	return nil
}

// readWeekDate reads ISO 8601's 2026-W14-5.
func (s *stamp) readWeekDate(in *scanner) error {
	const week = len("2026-W14")
	if len(in.rest) < week+2 || in.rest[week] != '-' || in.rest[week+1] < '1' || in.rest[week+1] > '7' {
		return errNotDate
	}
	days, err := period.Parse(in.rest[:week], 0)
	if err != nil {
		return errNoSuchDay
	}
	s.day, in.rest = days.From+period.Day(in.rest[week+1]-'1'), in.rest[week+2:]
	return nil
}

// dayIn reads the parts in an order, and reports whether that gives a day.
func (s *stamp) dayIn(o order) (period.Day, bool) {
	year, month, day := s.parts[0], s.parts[1], s.parts[2]
	switch o {
	case dmy:
		year, day = day, year
	case mdy:
		month, day, year = year, month, day
	case ymd:
	}
	switch {
	case year.digits == 2 && year.value < 69: // the pivot of POSIX and of Go
		year.value += 2000
	case year.digits == 2:
		year.value += 1900
	case year.digits != 4:
		return 0, false
	}
	if day.digits == 0 || day.digits > 2 {
		return 0, false
	}
	return civilDay(int(year.value), int(month.value), int(day.value))
}

func civilDay(year, month, day int) (period.Day, bool) {
	if month < 1 || month > 12 || day < 1 {
		return 0, false
	}
	date := period.Date(year, time.Month(month), day)
	return date, day <= 28 || date < period.Date(year, time.Month(month)+1, 1)
}
