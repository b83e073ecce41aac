package family

import "strings"

const (
	anyText   = "<name>"
	anyNumber = "<#>"
	// maxParts and maxBytes bound a shape. The rest of a key is <name>.
	maxParts = 8
	maxBytes = 200
)

// shape is a key with placeholders for its dates, numbers and random ids.
type shape struct {
	text []byte
	// numbers has one for each placeholder that stands for a single run of digits.
	numbers []span
	parts   []part
	firm    bool
}

// part is where a shape's text and numbers stand after a colon, or at the end.
type part struct{ text, numbers int }

// span is the numbers seen in one place.
type span struct {
	least, most uint64
	// narrowest and widest count digits.
	narrowest, widest int
	padded            bool
}

func (s *span) widen(by span) {
	s.least, s.most = min(s.least, by.least), max(s.most, by.most)
	s.narrowest, s.widest = min(s.narrowest, by.narrowest), max(s.widest, by.widest)
	s.padded = s.padded || by.padded
}

func (s *shape) read(key string) {
	s.text, s.numbers, s.parts, s.firm = s.text[:0], s.numbers[:0], s.parts[:0], false
	if !s.readBitmapist(key) {
		s.readParts(key)
	}
	s.endPart()
}

func (s *shape) endPart()          { s.parts = append(s.parts, part{len(s.text), len(s.numbers)}) }
func (s *shape) write(text string) { s.text = append(s.text, text...) }

func (s *shape) writeLiteral(b byte) {
	switch b {
	case '<':
		s.write("<x3C>")
	case '>':
		s.write("<x3E>")
	default:
		s.text = append(s.text, b)
	}
}

func (s *shape) readParts(key string) {
	for at := 0; at < len(key); {
		if len(s.text) > maxBytes || len(s.parts) == maxParts {
			s.write(anyText)
			return
		}
		if at == 0 || !alphanumeric(key[at-1]) {
			if n := randomID(key[at:]); n > 0 {
				s.write(anyText)
				at += n
				continue
			}
		}
		if digit(key[at]) {
			at += s.readDigits(key[at:])
			continue
		}
		if s.writeLiteral(key[at]); key[at] == ':' {
			s.endPart()
		}
		at++
	}
}

// maxDigits keeps a number within 64 bits.
const maxDigits = 19

func (s *shape) readDigits(text string) int {
	if n := s.readDate(text); n > 0 {
		return n
	}
	value, width := number(text)
	if width > maxDigits {
		s.write(anyText)
		return width
	}
	s.write(compactDate(value, width))
	s.numbers = append(s.numbers, span{value, value, width, width, width > 1 && text[0] == '0'})
	return width
}

func number(text string) (value uint64, width int) {
	for ; width < len(text) && digit(text[width]); width++ {
		value = 10*value + uint64(text[width]-'0')
	}
	return value, width
}

// randomID is the length of the UUID, hash or token that a text begins with, or 0.
func randomID(text string) int {
	const uuid, shortest = 36, 16
	if len(text) >= uuid && text[8] == '-' && text[13] == '-' && text[18] == '-' && text[23] == '-' &&
		strings.Trim(text[:uuid], "0123456789abcdefABCDEF-") == "" {
		return uuid
	}
	n, turns := 0, 0
	for ; n < len(text) && alphanumeric(text[n]); n++ {
		if n > 0 && digit(text[n]) != digit(text[n-1]) {
			turns++
		}
	}
	if n >= shortest && turns > 3 {
		return n
	}
	return 0
}

func digit(b byte) bool        { return '0' <= b && b <= '9' }
func alphanumeric(b byte) bool { return digit(b) || 'a' <= b|0x20 && b|0x20 <= 'z' }
