package importer

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"rollcall/service/period"
)

const (
	// exactDigits is how many digits of a number a spreadsheet keeps.
	exactDigits = 15
	// daysTo1904 lies between the starts of Excel's two calendars.
	daysTo1904 = 1462
	// Excel believes in 29 February 1900, so its count is right only from March, and it ends in 9999.
	firstSerial, lastSerial = 61, 2958465
)

// numberFormat is what a cell's style shows of a number.
type numberFormat struct {
	date, clock bool
	// unit is a currency or the percent sign, or empty.
	unit string
}

// formatLiterals is the parts of a format code that stand for themselves, or for a colour or a language.
var formatLiterals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm`)

func (b *workbook) format(style int) numberFormat {
	format, known := b.formats[style]
	if known {
		return format
	}
	found, err := b.file.GetStyle(style)
	if err != nil {
		return format // a workbook need not have styles
	}
	within := func(first, last int) bool { return found.NumFmt >= first && found.NumFmt <= last }
	switch {
	case found.CustomNumFmt != nil:
		code := formatLiterals.ReplaceAllString(strings.ToLower(*found.CustomNumFmt), "")
		format.clock = strings.ContainsAny(code, "hs")
		format.date = strings.ContainsAny(code, "yd") || !format.clock && strings.Contains(code, "mmm")
		if format.unit = shownCurrency(*found.CustomNumFmt); strings.Contains(code, "%") {
			format.unit = "%"
		}
	case within(9, 10):
		format.unit = "%"
	// The built-in formats, with those of Chinese, Japanese and Korean.
	case within(18, 21), within(32, 35), within(45, 47), within(55, 56):
		format.clock = true
	case within(14, 22), within(27, 36), within(50, 58):
		format.date, format.clock = true, found.NumFmt == 22
	}
	b.formats[style] = format
	return format
}

// formatWords finds what may be a currency in a format code: [$€-407], "元", \$ or £.
var formatWords = regexp.MustCompile(`\[\$([^\]-]*)[^\]]*\]|"([^"]*)"|[_*].|(\p{Sc})`)

func shownCurrency(code string) string {
	for _, found := range formatWords.FindAllStringSubmatch(code, -1) {
		word := width.Fold.String(trim(found[1] + found[2] + found[3]))
		if _, ok := findCurrency(word); ok {
			return word
		}
	}
	return ""
}

// spellNumber writes a date as ISO 8601, so that no order of day and month is in
// doubt, and any other number without its formatting.
func spellNumber(raw string, format numberFormat, from1904 bool) string {
	value, err := strconv.ParseFloat(raw, 64)
	if err != nil {
		return raw
	}
	days, fraction := math.Modf(value)
	clock := time.Duration(math.Round(fraction*24*60*60*1000)) * time.Millisecond
	switch {
	case format.clock && value >= 0 && value < 1:
		return time.Time{}.Add(clock).Format(time.TimeOnly)
	case (format.date || format.clock) && days >= firstSerial && days <= lastSerial:
		if from1904 {
			days += daysTo1904
		}
		when := period.Day(days - excel1970).UTC().Add(clock)
		if format.clock || fraction > 0 {
			return when.Format("2006-01-02 15:04:05.999")
		}
		return when.Format(time.DateOnly)
	case math.Abs(value) >= math.Pow10(exactDigits):
		return strconv.FormatFloat(value, 'E', exactDigits-1, 64) // by which it is refused as an id
	case allDigits(raw):
		return raw
	}
	// 0.1 + 0.2 is stored as 0.30000000000000004, and shown as 0.3.
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'E', exactDigits-1, 64), 64)
	return strconv.FormatFloat(value, 'f', -1, 64)
}
