package service

import (
	"rollcall/service/internal/analysis"
	"rollcall/service/message"
)

// AddNotes adds to the notes of a result that the service has returned.
func AddNotes(result Result, notes ...message.Message) { analysis.AddNotes(result, notes) }
