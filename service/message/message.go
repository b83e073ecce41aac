// Package message holds what Rollcall says to people as values: a constant
// format with its arguments. The format identifies the sentence, so a page, the
// API and the command line can each word it in their own way, and in the reader's
// language, without reading its text.
package message

import (
	"fmt"
	"unicode"
	"unicode/utf8"

	"rollcall/internal/format"
)

// Message is a sentence, or a part of one. The zero Message says nothing.
type Message struct {
	// format is empty for text that has no wording but its own.
	format string
	args   []any
	// sense tells the format from one that is alike only in English.
	sense string
	// singular is set for a count of one, and stands in for format in English.
	singular string
	// english is the message as it reads without a translation.
	english string
	// topic is set for advice, and capital for words that begin with a capital letter.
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

// Sense is New for a format that another language words in more than one way, as the
// verb "Share" and the noun. The sense is a hint to the translator, and is never shown.
func Sense(sense, format string, args ...any) Message {
	m := New(format, args...)
	m.sense = sense
	return m
}

// Text is a message that is shown as it is in every language, such as a name, a query or a number.
func Text(text string) Message { return Message{english: text} }

// Phrase returns a constant format unchanged, and has the catalogs list it. It is for a format that has to
// be kept as a string, and that [Listed] or a [Wording] makes a message of later.
func Phrase(format string) string { return format }

// Listed is the message of a format that the catalogs have from a [Phrase] or from a flag's help.
func Listed(phrase string, args ...string) Message {
	m := Message{format: phrase}
	for _, arg := range args {
		m.args = append(m.args, arg)
	}
	return m.spelled()
}

// Zone is the name of a time zone, such as Asia/Shanghai, for which a language may have a word.
func Zone(name string) Message {
	return Message{format: format.Escape(name), sense: "zone", english: name}
}

// String is the message in English, as a Go caller and the API get it.
func (m Message) String() string { return m.english }

// IsZero reports whether the message says nothing.
func (m Message) IsZero() bool { return m.english == "" }

// Equal reports whether two messages say the same.
func (m Message) Equal(other Message) bool { return m.english == other.english }

// Sentence makes a clause, such as an error's, stand alone, with a capital and a full stop.
func Sentence(clause Message) Message { return Capital(New("%s.", clause)) }

// Capital begins a message with a capital letter.
func Capital(m Message) Message {
	m.english, m.capital = capitalize(m.english), true
	return m
}

func capitalize(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}
