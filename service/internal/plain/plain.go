// Package plain says what text may be stored as a name, an id or a title.
package plain

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// Check refuses what could not be shown, typed into a query, or exported on one line.
// what is a noun for the text, such as "user id".
func Check(field string, what message.Message, text string, limit int) error {
	switch {
	case text == "":
		return fault.Invalid(field, "the %s is empty", what)
	case len(text) > limit:
		return fault.Invalid(field, "the %s %.20q… has %d bytes, and the limit is %d", what, text, len(text), limit)
	case printable(text):
	case !utf8.ValidString(text):
		return fault.Invalid(field, "the %s %q is not UTF-8 text", what, text)
	case strings.ContainsRune(text, utf8.RuneError):
		// Decoders put it for any bad byte or half of a surrogate pair, so it would merge different texts.
		return fault.Invalid(field, "the %s %q has U+FFFD, which stands for a character that was lost; send the text whole, as UTF-8", what, text)
	case strings.ContainsFunc(text, unicode.IsControl):
		return fault.Invalid(field, "the %s %q has a line break or another control character", what, text)
	}
	return nil
}

// printable spares ASCII, as nearly every id is, the three passes of the other checks.
func printable(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

const maxDescriptionBytes = 2000

// CheckDescription is Check for a description, which may be empty.
func CheckDescription(text string) error {
	if text == "" {
		return nil
	}
	return Check("description", message.Sense("kind of text", "description"), text, maxDescriptionBytes)
}

// MaxValueBytes is the limit on a dimension's value.
const MaxValueBytes = 200

var valueNoun = message.Sense("kind of text", "value")

// CheckValue is Check for a dimension's value.
func CheckValue(value string) error { return Check("value", valueNoun, value, MaxValueBytes) }
