package service

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"rollcall/service/fault"
	"rollcall/service/internal/store"
)

// The limits on text, in bytes.
const (
	maxIDBytes    = 256
	maxNameBytes  = 200
	maxValueBytes = 200
)

// UserID is a user's id. In JSON it is a string, or a whole number of any size.
type UserID string

var wholeNumber = regexp.MustCompile(`^-?[0-9]+$`)

// UnmarshalJSON keeps every digit of a number.
func (id *UserID) UnmarshalJSON(data []byte) error {
	// Most ids have no escape, and a second decoder for each would slow a batch down.
	if len(data) >= 2 && data[0] == '"' && bytes.IndexByte(data, '\\') < 0 {
		*id = UserID(data[1 : len(data)-1])
		return nil
	}
	if wholeNumber.Match(data) {
		*id = UserID(data)
		return nil
	}
	if json.Unmarshal(data, (*string)(id)) != nil {
		return fault.Invalid("user", "a user id is a string or a whole number, not %.40s", data)
	}
	return nil
}

func checkID(id string) error { return checkText("user", "user id", id, maxIDBytes) }

func checkValue(value string) error { return checkText("value", "value", value, maxValueBytes) }

// checkName refuses what cannot name a set of that kind.
func checkName(kind store.Kind, name string) error {
	if name == store.All {
		return fault.Invalid(string(kind), "the name %q stands for every user; choose another", name)
	}
	return checkText(string(kind), string(kind)+" name", name, maxNameBytes)
}

// checkText refuses what could not be shown, typed into a query, or exported on one line.
func checkText(field, what, text string, limit int) error {
	switch {
	case text == "":
		return fault.Invalid(field, "the %s is empty", what)
	case len(text) > limit:
		return fault.Invalid(field, "the %s %.20q… has %d bytes, and the limit is %d", what, text, len(text), limit)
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
