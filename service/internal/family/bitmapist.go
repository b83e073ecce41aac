package family

import "strings"

// Bitmapist returns what follows the prefix of a key or pattern of the bitmapist library.
func Bitmapist(key string) (rest string, ok bool) {
	if rest, ok = strings.CutPrefix(key, "trackist_"); ok {
		return rest, true
	}
	return strings.CutPrefix(key, "bitmapist_")
}

// readBitmapist keeps an event's name whole, whatever digits and colons it has. The library pads no number.
func (s *shape) readBitmapist(key string) bool {
	rest, ok := Bitmapist(key)
	if !ok {
		return false
	}
	if strings.HasPrefix(rest, "bitop_") {
		s.write(key[:len(key)-len(rest)])
		s.write("bitop_" + anyText)
		return true
	}
	cut := strings.LastIndexByte(key, '_') + 1
	ending := bitmapistEnding(key[cut:])
	if ending == "" || cut > maxBytes {
		return false
	}
	for _, b := range []byte(key[:cut]) {
		s.writeLiteral(b)
	}
	s.write(ending)
	return true
}

func bitmapistEnding(text string) string {
	if text == "u" {
		return text
	}
	date, week := strings.CutPrefix(text, "W")
	if year, _ := number(date); !isYear(year) || strings.Trim(date, "0123456789-") != "" {
		return ""
	}
	switch dashes := strings.Count(date, "-"); {
	case week:
		return "W<yyyy-w>"
	case dashes == 3:
		return "<yyyy-M-d-H>"
	case strings.Contains(date, "-0"):
		return ""
	case dashes == 2:
		return "<yyyy-M-d>"
	case dashes == 1:
		return "<yyyy-M>"
	}
	return ""
}
