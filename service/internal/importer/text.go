package importer

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"rollcall/service/fault"
)

// separators is those that are tried, the likeliest first. Hive writes \x01, and a space stands for aligned text.
const separators = ",\t;|，\x01 "

// hiveSeparator is in no text that people write.
const hiveSeparator = '\x01'

// opensWithHeader is strict, since Hive writes no header unless it is told to, and a value may well be "action" or "member".
func opensWithHeader(text *lines, names headerNames) bool {
	first, err := newDelimited(text.trial(), hiveSeparator)()
	known := names.count(first.cells)
	return err == nil && (known > 1 || known == 1 && slices.ContainsFunc(headerKeys(first.cells), func(key string) bool { return slices.Contains(userIDHeaders, key) }))
}

// openText finds the table in delimited or space-aligned text.
func (f opener) openText(file io.Reader) (opened, error) {
	separator, err := parseSeparator(f.options.Delimiter)
	if err != nil {
		return opened{}, err
	}
	text := newLines(file, f.options.Encoding)
	if err := text.lookAhead(); err != nil {
		return opened{}, err
	}
	if declared := takeSepLine(text); separator == 0 {
		separator = declared
	}
	if separator == 0 && len(text.ahead) > 0 && strings.ContainsRune(text.ahead[0], hiveSeparator) {
		separator = hiveSeparator // its cells may be full of commas
	}
	if separator == 0 {
		separator = findSeparator(text, f.names)
	}
	if separator == hiveSeparator && f.options.Header == "" && !opensWithHeader(text, f.names) {
		f.options.Header, f.names = headerNo, nil
	}
	underlined := text.underlined()
	rows := cutAt(text, separator, f.names)
	table, err := f.findTable(rows, underlined)
	if err != nil {
		return opened{}, err
	}
	table.pointed = separator == ',' || separator == '，'
	var stop func()
	table.rest, stop = rows.readAhead()
	table.close = func() {
		stop() // until then the lines are another goroutine's
		text.footers.note(f.summary)
	}
	return table, nil
}

func cutAt(text *lines, separator rune, names headerNames) source {
	if separator == ' ' {
		return newAligned(text, names)
	}
	return newDelimited(text, separator)
}

// parseSeparator gives 0 for the empty text.
func parseSeparator(typed string) (rune, error) {
	switch strings.ToLower(typed) {
	case "":
		return 0, nil
	case "tab":
		return '\t', nil
	case "space":
		return ' ', nil
	case "^a":
		return '\x01', nil
	}
	r, size := utf8.DecodeRuneInString(typed)
	rest := typed[size:]
	if escaped, _, after, err := strconv.UnquoteChar(strings.ToLower(typed), 0); r == '\\' && err == nil {
		r, rest = escaped, after
	}
	if rest != "" || strings.ContainsRune("\"\r\n\x00\uFFFD", r) {
		return 0, fault.Invalid("delimiter", "%q cannot separate columns; give one character, an escape such as \\001, or the word tab or space", typed)
	}
	return r, nil
}

// takeSepLine removes a first line like sep=; which tells Excel the separator.
func takeSepLine(text *lines) rune {
	if len(text.ahead) == 0 {
		return 0
	}
	declared, found := strings.CutPrefix(strings.ToLower(strings.Trim(text.ahead[0], `" `)), "sep=")
	separator, err := parseSeparator(declared)
	if !found || err != nil {
		return 0
	}
	text.ahead[0] = ""
	return separator
}

// findSeparator tries each separator on the first lines. A header that names
// known columns is the best evidence, a column of dates the next best, and then rows of one width.
func findSeparator(text *lines, names headerNames) rune {
	best, bestScore := ',', []int{0}
	for _, separator := range separators {
		// A trial may end inside a quoted cell; the rows up to there are evidence enough.
		rows, err := cutAt(text.trial(), separator, names).sample()
		_, known := names.findHeader(rows)
		several := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.width() < 2 })
		width, agreeing := usualWidth(several)
		tabular, spaces := 2*len(several) > len(rows), separator == ' '

		// A log that is cut at spaces has commas too, in its browsers' names.
		dated := layout{data: several}.hasColumn(func(cell string) bool { return !allDigits(cell) && isDate(cell) && (!spaces || isTimed(cell)) })
		_, overflows := errors.AsType[wideLine](err)

		var rank int
		switch {
		case !spaces && known >= 2:
			rank = 7
		case !spaces && known == 1:
			rank = 6
		case spaces && (known >= 2 || known == 1 && tabular):
			rank = 5
		case !spaces && tabular && dated:
			rank = 4
		case tabular && dated:
			rank = 3
		case !spaces && (tabular || overflows):
			rank = 2
		case tabular || overflows && len(rows) == 0:
			rank = 1
		default:
			continue
		}
		if score := []int{rank, known, agreeing, width}; slices.Compare(score, bestScore) > 0 {
			best, bestScore = separator, score
		}
	}
	return best
}
