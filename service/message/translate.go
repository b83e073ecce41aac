package message

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"rollcall/internal/format"
)

// Translator is the catalog of a language.
type Translator interface {
	// Translate gives the language's format for a key, in the form that suits a count, or false if it has none.
	Translate(key string, count int64) (string, bool)
}

// Inset is an argument that a page draws itself, such as a link or a menu. Anywhere else it is just its words.
type Inset interface {
	Worder
	fmt.Stringer
	Render(ctx context.Context, w io.Writer) error
}

// Part is a stretch of a worded message.
type Part struct {
	Text string
	// Inset is the argument that Text stands for, if a page draws it.
	Inset Inset
	// translated is set for a translation's own words, as against English and what fills a slot.
	translated bool
}

// In words the message in a language. A format that the language lacks stays English, as all do for nil.
func (m Message) In(language Translator) string {
	var text strings.Builder
	for _, part := range m.Parts(language) {
		text.WriteString(part.Text)
	}
	return text.String()
}

// Parts is In for a page, which draws the insets itself.
func (m Message) Parts(language Translator) []Part {
	parts := m.appendParts(nil, language)
	quoteOnce(parts)
	closeUp(parts)
	return parts
}

// spelled gives a message its English after a change to its format or its arguments.
func (m Message) spelled() Message {
	m.english = m.In(nil)
	return m
}

func (m Message) appendParts(parts []Part, language Translator) []Part {
	if m.format == "" {
		return appendText(parts, m.english)
	}
	chosen, translated := cmp.Or(m.singular, m.format), false
	if language != nil {
		if own, ok := language.Translate(format.Key(m.sense, m.format), m.count()); ok {
			chosen, translated = own, true
		}
	}
	first := len(parts)
	for _, piece := range format.Split(chosen) {
		switch {
		case piece.Verb == 0:
			parts = append(parts, Part{Text: piece.Text, translated: translated})
		case piece.Arg >= 0 && piece.Arg < len(m.args): // a stored message may be damaged
			parts = appendSlot(parts, piece, m.args[piece.Arg], language)
		}
	}
	// A translation may begin with a name where the English has a word, and a name keeps its case.
	if m.capital && first < len(parts) && (!translated || parts[first].translated) {
		parts[first].Text = capitalize(parts[first].Text)
	}
	return parts
}

func appendSlot(parts []Part, slot format.Piece, arg any, language Translator) []Part {
	if inset, ok := arg.(Inset); ok {
		return append(parts, Part{Text: inset.Words().In(language), Inset: inset})
	}
	if slot.Verb == 'w' {
		slot.Verb = 'v'
	}
	if inner, ok := nested(arg); ok && slot.Verb != 'd' {
		if slot.Flags == "" && slot.Verb != 'q' {
			return inner.appendParts(parts, language)
		}
		arg = inner.In(language)
	}
	text := fmt.Sprintf("%"+slot.Flags+string(slot.Verb), arg)
	if slot.Verb == 'q' && len(text) >= 2 && text[0] == '"' {
		return Sense("quotation", `"%s"`, text[1:len(text)-1]).appendParts(parts, language)
	}
	return appendText(parts, text)
}

func appendText(parts []Part, text string) []Part {
	if text == "" {
		return parts
	}
	return append(parts, Part{Text: text})
}

// quoteOnce takes the query language's quotes off a name that a translation quotes itself.
func quoteOnce(parts []Part) {
	for i := 1; i < len(parts)-1; i++ {
		before, name := parts[i-1], parts[i].Text
		if before.translated && strings.HasSuffix(before.Text, "“") && len(name) > 2 && name[0] == '"' && strings.Index(name[1:], `"`) == len(name)-2 {
			parts[i].Text = name[1 : len(name)-1]
		}
	}
}

// closeUp takes out the spaces that Chinese does not want. A translation has a space beside a slot, since a Latin
// name or a number needs one there. It goes if the slot turns out to hold Chinese, or to end in wide punctuation.
func closeUp(parts []Part) {
	for i := 1; i < len(parts); i++ {
		before, after := &parts[i-1], &parts[i]
		left, right := before.Text, after.Text
		if before.translated {
			left = strings.TrimSuffix(left, " ")
		}
		if after.translated {
			right = strings.TrimPrefix(right, " ")
		}
		if left == "" && i > 1 { // a lone space between two slots
			if joins(parts[i-2].Text, right) {
				before.Text = ""
			}
		} else if joins(left, right) {
			before.Text, after.Text = left, right
		}
	}
}

func joins(left, right string) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	return isWideMark(last) || isWideMark(first) || isChinese(last) && isChinese(first)
}

func isChinese(r rune) bool { return unicode.Is(unicode.Han, r) || r == '“' || r == '”' }

func isWideMark(r rune) bool {
	kind := width.LookupRune(r).Kind()
	return unicode.IsPunct(r) && (kind == width.EastAsianWide || kind == width.EastAsianFullwidth)
}
