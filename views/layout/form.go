package layout

import (
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/views/ui"
)

// Form is what the pages that change something have in common.
type Form struct {
	Frame
	// Problem is why the form was refused.
	Problem *fault.Error
}

// Field describes one control of the form. The control shows the form's Problem if that is about it.
func (f Form) Field(name string, label message.Message, value string, placeholder message.Message) ui.Field {
	return ui.Field{Name: name, Label: label, Value: value, Placeholder: placeholder, Problem: f.Problem}
}
