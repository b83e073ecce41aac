package analysis

import "rollcall/service/message"

// AddNotes adds to the notes of a result, which points to a struct that embeds an Outcome.
func AddNotes(result Result, notes []message.Message) {
	if outcome, ok := result.(interface{ note(...message.Message) }); ok {
		outcome.note(notes...)
	}
}
