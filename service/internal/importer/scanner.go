package importer

import "strings"

// scanner takes the parts of a date off the front of a text. Dates are scanned
// by hand because trying layouts with time.Parse would cost more than all the
// rest of an import.
type scanner struct{ rest string }

// number takes a run of digits. The value is right for up to 18 of them.
func (s *scanner) number() (value int64, digits int) {
	for digits < len(s.rest) && isDigit(s.rest[digits]) {
		value = value*10 + int64(s.rest[digits]-'0')
		digits++
	}
	s.rest = s.rest[digits:]
	return value, digits
}

// fraction takes a decimal point or comma and its digits, as billionths.
func (s *scanner) fraction() (billionths int64) {
	if len(s.rest) < 2 || s.rest[0] != '.' && s.rest[0] != ',' || !isDigit(s.rest[1]) {
		return 0
	}
	s.rest = s.rest[1:]
	for scale := int64(1e8); s.rest != "" && isDigit(s.rest[0]); scale /= 10 {
		billionths += int64(s.rest[0]-'0') * scale
		s.rest = s.rest[1:]
	}
	return billionths
}

// take takes the first of the words that the text begins with, in any letter case.
func (s *scanner) take(words ...string) bool {
	if s.rest == "" || isDigit(s.rest[0]) {
		return false
	}
	for _, word := range words {
		if len(s.rest) >= len(word) && s.rest[0]|0x20 == word[0]|0x20 && strings.EqualFold(s.rest[:len(word)], word) {
			s.rest = s.rest[len(word):]
			return true
		}
	}
	return false
}

// spaces takes any spaces, and reports whether there were some.
func (s *scanner) spaces() bool {
	before := len(s.rest)
	for s.rest != "" && s.rest[0] == ' ' {
		s.rest = s.rest[1:]
	}
	return len(s.rest) < before
}

// name takes a word that is one of the names, or three letters or more of one.
// It gives the name's position from 1, or 0.
func (s *scanner) name(names []string) int {
	n := 0
	for n < len(s.rest) && s.rest[n]|0x20 >= 'a' && s.rest[n]|0x20 <= 'z' {
		n++
	}
	if n < 3 {
		return 0
	}
	for i, name := range names {
		if n <= len(name) && strings.EqualFold(s.rest[:n], name[:n]) {
			s.rest = s.rest[n:]
			return i + 1
		}
	}
	return 0
}
