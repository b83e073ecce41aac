package analysis

import (
	"slices"

	"rollcall/service/message"
)

// NoteMessages is Notes as values, for a page or a command to word.
func (o Outcome) NoteMessages() []message.Message { return o.said.RecallAll(o.Notes) }

// MessageOf implements message.Recaller.
func (o Outcome) MessageOf(text string) message.Message { return o.said.Recall(text) }

func (o *Outcome) note(notes ...message.Message) {
	for _, note := range notes {
		o.Notes = append(o.Notes, o.said.Add(note))
	}
}

func (o *Outcome) noteOnce(note message.Message) {
	if !slices.Contains(o.Notes, note.String()) {
		o.note(note)
	}
}

// WithNotes is an outcome with other notes in place of its own.
func WithNotes(o Outcome, notes []message.Message) Outcome {
	o.Notes, o.said = []string{}, nil
	o.note(notes...)
	return o
}

// AddNotes adds to the notes of a result, which points to a struct that embeds an Outcome.
func AddNotes(result Result, notes []message.Message) {
	if outcome, ok := result.(interface{ note(...message.Message) }); ok {
		outcome.note(notes...)
	}
}

// SaidBy is the messages behind the sentences of a result, which its JSON does not have.
func SaidBy(result Result) message.Said { return result.Summary().said }

// Restore gives a result that was read from JSON the messages that SaidBy gave.
func Restore(result Result, said message.Said) {
	if decoded, ok := result.(interface{ restore(message.Said) }); ok {
		decoded.restore(said)
	}
}

func (o *Outcome) restore(said message.Said) { o.said = said }
