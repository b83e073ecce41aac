package data

import (
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// PastedTag is a form with a list of ids.
type PastedTag struct {
	Tag    string `form:"tag"`
	IDs    string `form:"ids"`
	Keep   string `form:"keep"`
	Remove bool   `form:"remove"`
}

// NewTagPage is the form of a tag made from pasted ids.
type NewTagPage struct {
	layout.Form
	Pasted PastedTag
}

// AudienceForm is a form that makes tags of the users who match a query now.
type AudienceForm struct {
	layout.Form
	Asked service.CountRequest
	Count *service.CountResult
	// Lossy says that the query rests on lost days, so the form asks whether to go on.
	Lossy bool
}

// SnapshotPage is the form of a tag made from a query.
type SnapshotPage struct {
	AudienceForm
	Typed struct {
		Tag     string `form:"tag"`
		Keep    string `form:"keep"`
		Partial bool   `form:"partial"`
	}
}

func idsField(f layout.Form, value string) ui.Field {
	return f.Field("ids", message.New("User ids"), value, message.Message{})
}

var idsHint = message.New("One a line, or with commas or spaces between them. Put an id that has a space in quotes.")
