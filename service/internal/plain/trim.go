package plain

import (
	"strings"
	"unicode"
)

// IsPadding reports whether a character is one that copying picks up around a text: a space of any kind,
// or a mark with no width, such as a byte order mark or one for the direction of writing.
func IsPadding(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("\uFEFF\u200B\u200E\u200F\u202A\u202C\u202D", r)
}

// Trim drops the padding around a text that may have been pasted.
func Trim(text string) string { return strings.TrimFunc(text, IsPadding) }
