package data

import (
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/views/ui"
)

// attachWording names the form's controls where the service names the flags of the command attach.
var attachWording = message.Wording{Fields: map[string]string{
	"segment-size": "“Segment size”", "first-segment": "“First segment”", "shards": "“Shards”", "id-base": "“Id base”",
	"first-day": "“First day”", "first-day-bit": "“First day's bit”", "replace": "“Replace”",
}}

// AttachMistake is why keys were not attached, in the page's words.
func AttachMistake(err error) error {
	if !fault.From(err).Code.BadInput() {
		return err
	}
	return ui.Reworded(fault.From(err), attachWording)
}

// AttachNotice follows a sentence on what was done with its notes, in the page's words.
func AttachNotice(done message.Message, notes []message.Message) string {
	return message.Paragraph(done, message.Paragraph(notes...)).In(attachWording)
}
