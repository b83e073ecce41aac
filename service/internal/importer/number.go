package importer

import (
	"time"

	"rollcall/service/internal/input"
	"rollcall/service/period"
)

// Excel counts days from 1899-12-30. Only its numbers for 1970 to 2099 are taken as dates.
const (
	excel1970 = 25569
	excel2100 = 73051
)

// readNumber reads a date that begins with more than four digits: 20260403 with
// an optional time, Excel's serial number, or Unix time. Their lengths tell them apart.
func (s *stamp) readNumber(in *scanner) error {
	text := in.rest
	value, digits := in.number()
	fraction := in.fraction()
	if digits == 8 && fraction == 0 {
		if err := s.setCompactDay(text); err != nil || in.rest == "" {
			return err
		}
		if !in.take("T", " ", "_", "-") {
			return errNotDate
		}
		return s.readClock(in)
	}
	if in.rest != "" {
		return errNotDate
	}
	// As Unix time these would lie in the 1970s or after May 2033.
	if (digits == 12 || digits == 14 || digits == 17) && (text[:2] == "19" || text[:2] == "20") || digits == 10 && text[:2] == "20" {
		if s.setCompactDay(text) == nil && s.readClock(&scanner{text[8:min(digits, 14)]}) == nil {
			return nil
		}
	}
	if digits == 5 && value >= excel1970 && value < excel2100 {
		s.day, s.serial = period.Day(value-excel1970), true
		s.timed, s.clock = fraction > 0, time.Duration(fraction*24*60*60).Round(time.Second)
		return nil
	}
	instant, isUnix := input.UnixTime(text[:digits], fraction)
	if !isUnix {
		return errNotDate
	}
	s.setUnix(instant)
	return nil
}

func (s *stamp) setCompactDay(text string) error {
	value, _ := (&scanner{text[:8]}).number()
	day, ok := civilDay(int(value/1e4), int(value/100%100), int(value%100))
	if !ok || !calendar.Contains(day) {
		return errNoSuchDay
	}
	s.day = day
	return nil
}

var calendar = period.Calendar()

func (s *stamp) setUnix(t time.Time) {
	s.day = period.Day(t.Unix() / secondsPerDay)
	s.timed, s.zoned, s.clock = true, true, time.Duration(t.Unix()%secondsPerDay)*time.Second+time.Duration(t.Nanosecond())
}
