package sdk

import (
	"encoding/json"
	"strings"
)

// Value is a valid JSON value, as it was written. The empty one is absent.
type Value string

// IsNumber reports whether the value is a JSON number.
func (v Value) IsNumber() bool { return v != "" && (v[0] == '-' || isDigit(v[0])) }

// IsComposite reports whether the value is an object or a list.
func (v Value) IsComposite() bool { return v != "" && (v[0] == '{' || v[0] == '[') }

// Text is what a string holds, and nothing for null. Any other value is as it was written.
func (v Value) Text() string {
	switch {
	case v == "" || v == "null":
		return ""
	case v[0] != '"':
		return string(v)
	case strings.IndexByte(string(v), '\\') < 0:
		return string(v[1 : len(v)-1])
	}
	var text string
	_ = json.Unmarshal([]byte(v), &text) // the scanner has checked it
	return text
}

// scanner checks JSON as it goes through it. It is written by hand because most of a message is skipped, and encoding/json takes
// longer over that than Redis takes to store the rest. After a mistake it stands at the end, so that every loop over it stops.
type scanner struct {
	text string
	at   int
	// mistake is the position, from 1, of the first byte that is not JSON, else 0.
	mistake int
}

func (s *scanner) fail() {
	if s.mistake == 0 {
		s.mistake = s.at + 1
	}
	s.at = len(s.text)
}

// peek goes past white space and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if b := s.text[s.at]; b > ' ' || b != ' ' && b != '\n' && b != '\t' && b != '\r' {
			return b
		}
	}
	return 0
}

// take goes past b if it is next.
func (s *scanner) take(b byte) bool {
	if s.peek() != b {
		return false
	}
	s.at++
	return true
}

// enter goes into the object or list that is next, and reports whether it has anything. An empty one is left at once.
func (s *scanner) enter(closing byte) bool {
	s.at++
	return !s.take(closing)
}

// more goes past the comma after a member or an item, or else past the closing bracket.
func (s *scanner) more(closing byte) bool {
	if s.take(',') {
		return true
	}
	if !s.take(closing) {
		s.fail()
	}
	return false
}

// name reads a member's name and its colon.
func (s *scanner) name() string {
	if s.peek() != '"' {
		s.fail()
		return ""
	}
	from := s.at
	escaped := s.skipString()
	quoted := s.text[from:s.at]
	switch {
	case !s.take(':'):
		s.fail()
		return ""
	case escaped:
		return Value(quoted).Text()
	}
	return quoted[1 : len(quoted)-1]
}

// value reads any value.
func (s *scanner) value() Value {
	first := s.peek()
	from := s.at
	if first == '{' || first == '[' {
		s.skipComposite()
	} else {
		s.skipScalar(first)
	}
	if s.mistake != 0 {
		return ""
	}
	return Value(s.text[from:s.at])
}

// skipComposite does not recurse, so a level of nesting costs one byte.
func (s *scanner) skipComposite() {
	open := make([]byte, 0, 16) // the closing brackets to come
	for s.mistake == 0 {
		first := s.peek()
		if closing := first + ('}' - '{'); first != '{' && first != '[' {
			s.skipScalar(first)
		} else if s.enter(closing) {
			if open = append(open, closing); closing == '}' {
				s.name()
			}
			continue
		}
		for len(open) > 0 && !s.more(open[len(open)-1]) {
			open = open[:len(open)-1]
		}
		if len(open) == 0 {
			return
		}
		if open[len(open)-1] == '}' {
			s.name()
		}
	}
}

func (s *scanner) skipScalar(first byte) {
	switch rest := s.text[s.at:]; {
	case first == '"':
		s.skipString()
	case strings.HasPrefix(rest, "true"), strings.HasPrefix(rest, "null"):
		s.at += len("true")
	case strings.HasPrefix(rest, "false"):
		s.at += len("false")
	default:
		s.skipNumber()
	}
}

// endsRun marks the bytes that a string cannot hold as they are.
var endsRun = func() (marks [256]bool) {
	for b := range marks {
		marks[b] = b < ' ' || b == '"' || b == '\\'
	}
	return marks
}()

// skipString reports whether the string has an escape. Bytes that are not UTF-8 pass: they spoil only a text that is stored.
func (s *scanner) skipString() (escaped bool) {
	text, at := s.text, s.at+1
	for {
		for at < len(text) && !endsRun[text[at]] {
			at++
		}
		switch rest := text[at:]; {
		case rest != "" && rest[0] == '"':
			s.at = at + 1
			return escaped
		case len(rest) >= 2 && rest[0] == '\\' && strings.IndexByte(`"\/bfnrt`, rest[1]) >= 0:
			at += 2
		case len(rest) >= 6 && rest[:2] == `\u` && strings.Trim(rest[2:6], "0123456789abcdefABCDEF") == "":
			at += 6
		default:
			s.at = at
			s.fail()
			return false
		}
		escaped = true
	}
}

func (s *scanner) skipNumber() {
	s.skipOneOf("-")
	if !s.skipOneOf("0") {
		s.skipDigits()
	}
	if s.skipOneOf(".") {
		s.skipDigits()
	}
	if s.skipOneOf("eE") {
		s.skipOneOf("+-")
		s.skipDigits()
	}
}

func (s *scanner) skipOneOf(bytes string) bool {
	found := s.at < len(s.text) && strings.IndexByte(bytes, s.text[s.at]) >= 0
	if found {
		s.at++
	}
	return found
}

func (s *scanner) skipDigits() {
	from := s.at
	for s.at < len(s.text) && isDigit(s.text[s.at]) {
		s.at++
	}
	if s.at == from {
		s.fail()
	}
}

func isDigit(b byte) bool { return b-'0' <= 9 }
