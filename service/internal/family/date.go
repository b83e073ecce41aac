package family

import "strings"

// Few years are believed, so that few ids look like dates.
func isYear(n uint64) bool  { return 2010 <= n && n < 2050 }
func isMonth(n uint64) bool { return 1 <= n && n <= 12 }
func isDay(n uint64) bool   { return 1 <= n && n <= 31 }

// compactDate is the placeholder of one run of digits.
func compactDate(n uint64, width int) string {
	switch {
	case width == 4 && isYear(n):
		return "<yyyy>"
	case width == 6 && isYear(n/100) && isMonth(n%100):
		return "<yyyyMM>"
	case width == 6 && n > 21_00_00 && isYear(2000+n/1e4) && isMonth(n/100%100) && isDay(n%100):
		return "<yyMMdd>"
	case width == 8 && isYear(n/1e4) && isMonth(n/100%100) && isDay(n%100):
		return "<yyyyMMdd>"
	case width == 10 && n%100 < 24 && compactDate(n/100, 8) != anyNumber:
		return "<yyyyMMddHH>"
	}
	return anyNumber
}

// colon stands for a colon within a date, which does not end a part.
const colon = ";"

// readDate reads a date with signs between its numbers, and returns its length or 0.
func (s *shape) readDate(text string) int {
	first, width := number(text)
	if width != 2 && width != 4 || width == len(text) || strings.IndexByte("-/_.:", text[width]) < 0 {
		return 0
	}
	sign := text[width : width+1]
	second, secondWidth := number(text[width+1:])
	end := width + 1 + secondWidth
	var third uint64
	var thirdWidth int
	if strings.HasPrefix(text[end:], sign) {
		third, thirdWidth = number(text[end+1:])
	}
	if sign == ":" {
		sign = colon
	}
	month := width == 4 && isYear(first) && isMonth(second) && secondWidth <= 2
	switch {
	case month && isDay(third) && thirdWidth <= 2:
		if secondWidth == 1 || thirdWidth == 1 {
			s.writeDate(sign, "yyyy", "M", "d")
		} else {
			s.writeDate(sign, "yyyy", "MM", "dd")
			s.firm = second < 10 || third < 10
		}
	case month && (sign != colon || len(s.parts) > 1): // in sign:2026:5, the 5 is a user
		s.writeDate(sign, "yyyy", "MM"[:secondWidth])
		s.firm = second < 10
		return end
	case width != 2 || secondWidth != 2 || thirdWidth != 4 || !isYear(third) || sign == colon:
		return 0
	case isDay(first) && isMonth(second):
		s.writeDate(sign, "dd", "MM", "yyyy")
		s.firm = !isMonth(first)
	case isMonth(first) && isDay(second):
		s.writeDate(sign, "MM", "dd", "yyyy")
	default:
		return 0
	}
	return end + 1 + thirdWidth
}

func (s *shape) writeDate(sign string, fields ...string) {
	before := "<"
	for _, field := range fields {
		s.write(before)
		s.write(field)
		before = sign
	}
	s.write(">")
}

// respell turns a shape's date into the other spelling that 2026-12-25 or 05-06-2026 may have.
var respell = func() *strings.Replacer {
	var pairs []string
	for _, sign := range []string{"-", "/", "_", ".", colon} {
		for _, form := range []string{"<yyyy-MM-dd>", "<yyyy-M-d>", "<yyyy-MM>", "<yyyy-M>", "<dd-MM-yyyy>", "<MM-dd-yyyy>"} {
			pairs = append(pairs, strings.ReplaceAll(form, "-", sign))
		}
	}
	return strings.NewReplacer(pairs...)
}()
