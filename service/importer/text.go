package importer

import (
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"rollcall/service/fault"
)

// separators is those that are tried, the likeliest first. A space stands for aligned text.
const separators = ",\t;|， "

// openText is the source for delimited and space-aligned text.
func openText(file io.Reader, options Options, names headerNames) (source, error) {
	separator, err := parseSeparator(options.Delimiter)
	if err != nil {
		return nil, err
	}
	text := newLines(file, options.Encoding)
	if err := text.lookAhead(); err != nil {
		return nil, err
	}
	if declared := takeSepLine(text); separator == 0 {
		separator = declared
	}
	if separator == 0 {
		separator = findSeparator(text, names)
	}
	return cutAt(text, separator, names), nil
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
	case "tab", `\t`:
		return '\t', nil
	case "space":
		return ' ', nil
	}
	r, size := utf8.DecodeRuneInString(typed)
	if size != len(typed) || strings.ContainsRune("\"\r\n\x00\uFFFD", r) {
		return 0, fault.Invalid("delimiter", "%q cannot separate columns; give one character, or the word tab or space", typed)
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
// known columns is the best evidence, and rows of one width the next best.
func findSeparator(text *lines, names headerNames) rune {
	best, bestScore := ',', []int{0}
	for _, separator := range separators {
		// A trial may end inside a quoted cell; the rows up to there are evidence enough.
		rows, _ := cutAt(text.trial(), separator, names).sample()
		_, known := names.findHeader(rows)
		several := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.width() < 2 })
		width, agreeing := usualWidth(several)
		tabular, spaces := 2*len(several) > len(rows), separator == ' '

		var rank int
		switch {
		case !spaces && known >= 2:
			rank = 5
		case !spaces && known == 1:
			rank = 4
		case spaces && (known >= 2 || known == 1 && tabular):
			rank = 3
		case !spaces && tabular:
			rank = 2
		case tabular:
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
