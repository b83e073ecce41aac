package importer

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"rollcall/service/message"
)

// trim removes what cannot be seen from both ends: spaces of any kind, the NULs
// that pad fixed-width exports, and the marks that copying leaves.
func trim(cell string) string {
	if cell == "" || isVisibleASCII(cell[0]) && isVisibleASCII(cell[len(cell)-1]) {
		return cell
	}
	return strings.TrimFunc(cell, isInvisible)
}

func isVisibleASCII(b byte) bool { return b-'!' <= '~'-'!' }

func isInvisible(r rune) bool {
	switch r {
	case 0, '\x1a', '\uFEFF', '\u200B', '\u200E', '\u200F', '\u202A', '\u202C', '\u202D':
		return true
	}
	return unicode.IsSpace(r)
}

func isDigit(b byte) bool { return b-'0' <= 9 }

func allDigits(text string) bool {
	for i := range len(text) {
		if !isDigit(text[i]) {
			return false
		}
	}
	return text != ""
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// unguard removes what exports put around text to keep a spreadsheet from
// changing it: ="007", and the apostrophe of '+8613800138000.
func unguard(cell string) string {
	switch {
	case len(cell) > 2 && cell[0] == '=' && cell[1] == '"' && cell[len(cell)-1] == '"':
		return cell[2 : len(cell)-1]
	case len(cell) > 1 && cell[0] == '\'' && (strings.IndexByte("=+-@", cell[1]) >= 0 || allDigits(cell[1:])):
		return cell[1:]
	}
	return cell
}

// isNoValue recognises a spreadsheet's errors, and the NULL of a database dump.
func isNoValue(cell string) bool {
	switch cell {
	case "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", `\N`:
		return true
	}
	return false
}

// isNullWord recognises what databases and programs print for a missing value.
// NA and None are left out: they are also Namibia, and an answer.
func isNullWord(cell string) bool {
	switch cell {
	case "NULL", "null", "(null)", "NaN", "<NA>", "undefined":
		return true
	}
	return false
}

// isPlaceholder recognises what people, logs and programs put where there is no user id. Any of these could be an id too.
func isPlaceholder(id string) bool {
	switch id {
	case "-", "--", "—", "?", "N/A", "n/a", "NA", "None", "none", "nan", "nil", "inf", "(not set)", "unknown", "无", "未知", "空":
		return true
	}
	return isNullWord(id)
}

// readText reads a name or a value. macOS stores é as two characters, which
// nobody would type in a query.
func readText(cell string) string {
	if cell = unguard(cell); isASCII(cell) {
		return cell
	}
	return norm.NFC.String(cell)
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// hasFullWidth reports whether a text has the wide letters or digits of a Chinese or Japanese keyboard.
func hasFullWidth(text string) bool {
	const lead = 0xef // of each of them in UTF-8
	return strings.IndexByte(text, lead) >= 0 &&
		strings.ContainsFunc(text, func(r rune) bool { return r >= '０' && r <= 'ｚ' && (unicode.IsDigit(r) || unicode.IsLetter(r)) })
}

// narrowNumber makes ３１ the number 31, and leaves any other text as it is.
func narrowNumber(value string) string {
	if narrow := width.Fold.String(value); strings.Trim(narrow, "0123456789.+-") == "" {
		return narrow
	}
	return value
}

// oneLine joins the lines of a cell that was wrapped by hand, as with Alt+Enter.
func oneLine(value string) string {
	if !strings.ContainsAny(value, "\t\r\n") {
		return value
	}
	return strings.Join(strings.Fields(value), " ")
}

var (
	exponentNumber = regexp.MustCompile(`^-?\d+([.,]\d+[eE]\+?|[eE]\+)\d+$`)
	// Four groups with points between them are left alone: that is an IP address.
	groupedNumber = regexp.MustCompile(`^[1-9]\d{0,2}(([,\x{A0}\x{202F}]\d{3})+(\.0+)?|(\.\d{3}){1,2})$`)
)

// readID keeps an id as text, and undoes or refuses what a spreadsheet did to a number.
func readID(cell string) (string, error) {
	if allDigits(cell) {
		return cell, nil
	}
	id := unguard(cell)
	switch {
	case id == "":
		return "", message.Errorf("the user id is empty")
	case isNoValue(id):
		return "", message.Errorf("%s stands where the user id should be", id)
	case id[0] >= 0x80:
		if narrow := width.Fold.String(id); allDigits(narrow) {
			return narrow, nil
		}
		return id, nil
	case strings.Trim(id, "0123456789.,eE+-\u00A0\u202F") != "":
		return id, nil
	}
	whole, zeros, _ := strings.Cut(strings.Replace(id, ",", ".", 1), ".")
	switch {
	// 1.000 may be a thousand.
	case allDigits(whole) && zeros != "" && strings.Trim(zeros, "0") == "" && (len(zeros) != 3 || len(whole) > 3):
		return whole, nil
	case exponentNumber.MatchString(id):
		return "", message.Errorf("a spreadsheet has rounded the id to %s and its digits are lost; export the column again as text", shorten(id))
	case groupedNumber.MatchString(id):
		return "", message.Errorf("the id %q is formatted as an amount; export the column again as text, without separators", shorten(id))
	}
	return id, nil
}
