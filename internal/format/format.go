// Package format cuts a format of package fmt into its text and its slots, so
// that a translation can be checked against its source and filled slot by slot.
package format

import (
	"strconv"
	"strings"
)

// Piece is a stretch of text, or a slot.
type Piece struct {
	// Text is as it is shown, so with one % for the format's two.
	Text string
	// Verb is the slot's letter, and 0 for text. Flags has its width and precision, as in ".40".
	Verb  byte
	Flags string
	// Arg is the argument that fills the slot, counted from 0.
	Arg int
}

// Split reads a format. It knows %[2]s and %.40q, but no width that is itself an argument.
func Split(format string) (pieces []Piece) {
	for next := 0; format != ""; {
		text, rest, found := strings.Cut(format, "%")
		end := len(rest) - len(strings.TrimLeft(rest, "+-# .0123456789[]"))
		if !found || end == len(rest) {
			return append(pieces, Piece{Text: format})
		}
		if format = rest[end+1:]; rest[end] == '%' {
			pieces = append(pieces, Piece{Text: text + "%"})
			continue
		}
		if text != "" {
			pieces = append(pieces, Piece{Text: text})
		}
		flags, index, _ := strings.Cut(rest[:end], "[")
		if n, err := strconv.Atoi(strings.TrimSuffix(index, "]")); err == nil {
			next = n - 1
		}
		pieces = append(pieces, Piece{Verb: rest[end], Flags: flags, Arg: next})
		next++
	}
	return pieces
}

// Escape makes a format that shows a text as it is.
func Escape(text string) string { return strings.ReplaceAll(text, "%", "%%") }

// Key is what a catalog lists a format under. The sense tells apart formats that are alike only in English.
func Key(sense, format string) string {
	if sense == "" {
		return format
	}
	return sense + "|" + format
}
