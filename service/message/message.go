// Package message holds what Rollcall says to people as values: a constant
// format with its arguments. The format identifies the sentence, so a page, the
// API and the command line can each word it in their own way without reading
// its text.
package message

import (
	"fmt"
	"unicode"
	"unicode/utf8"
)

// Message is a sentence, or a part of one. The zero Message says nothing.
type Message struct {
	// format is empty for text that has no wording but its own.
	format string
	args   []any
	// singular is set for a count of one, and stands in for format in English.
	singular string
	// english is the message in the default Wording.
	english string
	// topic is set for advice, and capital for a clause that stands as a sentence.
	topic   Topic
	capital bool
}

// New makes a message as fmt.Sprintf makes a string. The format should be a
// constant and a whole sentence. The arguments are kept, so they must not change
// afterwards. One that is a Message, a Worder, a Field or a Flag is worded together
// with the message.
func New(format string, args ...any) Message {
	return Message{format: format, args: args, english: fmt.Sprintf(format, args...)}
}

// Text is a message that is always shown as it is, such as one that was stored as a string.
func Text(text string) Message { return Message{english: text} }

// String is the message in English, as a Go caller and the API get it.
func (m Message) String() string { return m.english }

// IsZero reports whether the message says nothing.
func (m Message) IsZero() bool { return m.english == "" }

// Equal reports whether two messages say the same.
func (m Message) Equal(other Message) bool { return m.english == other.english }

// Sentence makes a clause, such as an error's, stand alone, with a capital and a full stop.
func Sentence(clause Message) Message {
	m := New("%s.", clause)
	m.english, m.capital = capitalize(m.english), true
	return m
}

func capitalize(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}
