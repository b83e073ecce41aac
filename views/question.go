package views

import (
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/period"
	"rollcall/views/ui"
)

// Question is what the pages of analyses have in common.
type Question struct {
	Frame
	Names Names
	// Typed is the range and the filter as the URL has them, before any default.
	Typed service.Scope
	// History is the days that the events in the question have, if they have any.
	History *period.Range
	// Notice explains a default that the page chose.
	Notice string
	// Problem is why there is no result.
	Problem *fault.Error
	// Outcome is that of the result, if there is one.
	Outcome *service.Outcome
}

func (q Question) today() period.Day { return period.DayOf(q.Now) }

func (q Question) days() period.Range { return period.Range{From: q.Outcome.From, To: q.Outcome.To} }

func (q Question) field(name, label, value, placeholder string) ui.Field {
	return ui.Field{Name: name, Label: label, Value: value, Placeholder: placeholder, Problem: q.Problem}
}

func (q Question) from() ui.Field {
	f := q.field("from", "From", q.Typed.From, "first day")
	if q.Outcome != nil {
		f.Placeholder = q.Outcome.From.String()
	}
	return f
}

func (q Question) to() ui.Field {
	f := q.field("to", "To", q.Typed.To, "last day")
	if q.Outcome != nil {
		f.Placeholder = q.Outcome.To.String()
	}
	return f
}

func (q Question) where() ui.Field { return q.field("where", "Only among", q.Typed.Where, "all users") }
