package analysis

import (
	"strings"

	"rollcall/service/message"
	"rollcall/views/ui"
)

// This file has the fields that the forms of several analyses share.

// fields is a field for each value of a repeated parameter, labelled "Step 1" and so on.
// Blank values are dropped, as the service drops them before it numbers a mistake.
func (q Question) fields(name string, label message.Message, values []string) []ui.Field {
	var fields []ui.Field
	for _, value := range values {
		if strings.TrimSpace(value) != "" {
			f := q.Field(name, numbered(label, len(fields)+1), value, message.Message{})
			f.Index = len(fields)
			fields = append(fields, f)
		}
	}
	return fields
}

// numbered is the label of one of a parameter's fields.
func numbered(label message.Message, n int) message.Message {
	return message.Sense("label and number", "%s %d", label, n)
}

// from and to show the days in use as 2026-12-01 in every language, which fits their fields on a phone.
func (q Question) from() ui.Field {
	f := q.Field("from", message.Sense("date", "From"), q.Typed.From, message.Sense("date", "first day"))
	if q.Outcome != nil {
		f.Placeholder = message.Text(q.Outcome.From.String())
	}
	return f
}

func (q Question) to() ui.Field {
	f := q.Field("to", message.Sense("date", "To"), q.Typed.To, message.Sense("date", "last day"))
	if q.Outcome != nil {
		f.Placeholder = message.Text(q.Outcome.To.String())
	}
	return f
}

func (q Question) where() ui.Field {
	return q.Field("where", message.New("Only among"), q.Typed.Where, message.New("all users"))
}

func (q Question) eventField(typed string) ui.Field {
	return q.Field("q", message.New("Event"), typed, message.Message{})
}

func (q Question) unitField(typed string) ui.Field {
	return q.Field("unit", message.New("Unit"), typed, message.Message{})
}

func (q Question) startField(typed string) ui.Field {
	return q.Field("start", message.Sense("retention", "Start"), typed, message.Message{})
}

func (q Question) returnField(typed string) ui.Field {
	return q.Field("return", message.Sense("retention", "Return"), typed, message.Sense("retention", "the same"))
}
