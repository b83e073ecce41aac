package message

import (
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Count is a number of things: "1 key" or "12,345 keys". The noun is given in the singular.
func Count[N ~int | ~int64](n N, noun string) Message {
	return Plural(n, "%d "+noun, "%d "+english.PluralWord(0, noun, ""))
}

// Plural is a message whose words depend on a count, as in "%d key has" and
// "%d keys have". The count is the first argument of both formats, and args follow it.
// The format other identifies the message, whatever the count.
func Plural[N ~int | ~int64](n N, one, other string, args ...any) Message {
	args = append([]any{grouped(n)}, args...)
	if n != 1 {
		return New(other, args...)
	}
	m := New(one, args...)
	m.format, m.singular = other, one
	return m
}

// grouped is a count that is written with thousands separators.
type grouped int64

func (n grouped) Format(to fmt.State, _ rune) { _, _ = io.WriteString(to, humanize.Comma(int64(n))) }

// count is the number that the words depend on, or 0 for a message that is no Plural.
func (m Message) count() int64 {
	if len(m.args) == 0 {
		return 0
	}
	n, _ := m.args[0].(grouped)
	return int64(n)
}
