package importer

import "time"

// readISO is a short cut through read for what most programs write: 2026-04-03 09:50:07,
// perhaps with a T, a fraction, and Z or an offset. It reports false for anything else, even if it is a good time.
func (s *stamp) readISO(cell string) bool {
	const length = len(time.DateTime)
	if len(cell) < length || cell[4] != '-' || cell[7] != '-' || cell[10] != ' ' && cell[10] != 'T' || cell[13] != ':' || cell[16] != ':' {
		return false
	}
	century, year, month, day := twoDigits(cell, 0), twoDigits(cell, 2), twoDigits(cell, 5), twoDigits(cell, 8)
	hour, minute, second := twoDigits(cell, 11), twoDigits(cell, 14), twoDigits(cell, 17)
	if min(century, year, month, day, hour, minute, second) < 0 || hour > 23 || minute > 59 || second > 59 {
		return false
	}
	in := scanner{cell[length:]}
	s.timed, s.clock = true, time.Duration(hour*3600+minute*60+second)*time.Second+time.Duration(in.fraction())
	switch zone := in.rest; {
	case zone == "":
	case zone == "Z":
		s.zoned = true
	case len(zone) == len("+08:00") && (zone[0] == '+' || zone[0] == '-') && zone[3] == ':':
		hours, minutes := twoDigits(zone, 1), twoDigits(zone, 4)
		if min(hours, minutes) < 0 || hours > 14 || minutes > 59 {
			return false
		}
		if s.zoned, s.offset = true, time.Duration(hours*60+minutes)*time.Minute; zone[0] == '-' {
			s.offset = -s.offset
		}
	default:
		return false
	}
	var ok bool
	s.day, ok = civilDay(100*century+year, month, day)
	return ok
}

// twoDigits is the number at a position of a text, or -1 if there is none.
func twoDigits(text string, at int) int {
	if !isDigit(text[at]) || !isDigit(text[at+1]) {
		return -1
	}
	return 10*int(text[at]-'0') + int(text[at+1]-'0')
}
