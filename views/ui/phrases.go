package ui

import (
	"context"
	"strings"

	"github.com/a-h/templ"

	"rollcall/locale"
	"rollcall/service/message"
)

// control is a slot of a form's sentence.
type control struct {
	inset
	id string
}

// Control fills a slot of Phrases with the control that has an id.
func Control(id string, drawing templ.Component) message.Message {
	return message.New("%s", control{inset{drawing, message.Text("…")}, id})
}

// Phrases draws a sentence whose slots are controls, as in "Users who %s and came back to %s", in the order
// of the reader's language. The words before a control are its label, and wrap with it.
func Phrases(format string, args ...any) templ.Component {
	return drawPhrases(message.New(format, args...))
}

// phrase is a control with its words. Only the last of a sentence has words after it.
type phrase struct {
	before, after string
	control       control
}

func phrasesOf(ctx context.Context, sentence message.Message) (phrases []phrase) {
	var words strings.Builder
	for _, part := range sentence.Parts(locale.Of(ctx)) {
		if c, ok := part.Inset.(control); ok {
			phrases = append(phrases, phrase{before: strings.TrimSpace(words.String()), control: c})
			words.Reset()
		} else {
			words.WriteString(part.Text)
		}
	}
	phrases[len(phrases)-1].after = strings.TrimSpace(words.String())
	return phrases
}
