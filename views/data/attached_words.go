package data

import (
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/views/ui"
)

// attachWording names the form's controls where the service names the flags of the command attach.
var attachWording = message.Wording{Fields: map[string]message.Message{
	"segment-size": message.New("“Segment size”"), "first-segment": message.New("“First segment”"),
	"shards": message.New("“Shards”"), "id-base": message.New("“Id base”"),
	"first-day": message.New("“First day”"), "first-day-bit": message.New("“First day's bit”"), "replace": message.New("“Replace”"),
}}

// AttachMistake is why keys were not attached, in the page's words.
func AttachMistake(err error) error {
	if !fault.From(err).Code.BadInput() {
		return err
	}
	return ui.Reworded(fault.From(err), attachWording)
}

// AttachNotice follows a sentence on what was done with its notes, in the page's words.
func AttachNotice(done message.Message, notes []message.Message) message.Message {
	return message.Paragraph(done, message.Paragraph(notes...)).With(attachWording)
}
