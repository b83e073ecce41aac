package data

import (
	"net/url"
	"strings"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

// NamePage is one name, and what was typed into its forms.
type NamePage struct {
	layout.Form
	Held     service.Holding
	Notes    []message.Message
	Settings TypedSettings
	Pasted   PastedTag
	Days     service.DayRange
}

// TypedSettings is the form of a name's settings.
type TypedSettings struct {
	Description string `form:"description"`
	Keep        string `form:"keep"`
	Hourly      bool   `form:"hourly"`
	Confirm     bool   `form:"confirm"`
}

// Change leaves out what the form has no control for, and a lifetime that was not touched.
func (t TypedSettings) Change(name service.Name) service.NameSettings {
	change := service.NameSettings{Description: &t.Description, Confirm: t.Confirm}
	if name.Kind != service.DimensionKind && strings.TrimSpace(t.Keep) != name.Keep {
		change.Keep = &t.Keep
	}
	if name.Kind == service.EventKind && t.Hourly != name.Hourly {
		change.Hourly = &t.Hourly
	}
	return change
}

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

// SnapshotPage is the form of a tag made from a query.
type SnapshotPage struct {
	layout.Form
	Asked service.CountRequest
	Count *service.CountResult
	Typed struct {
		Tag     string `form:"tag"`
		Keep    string `form:"keep"`
		Partial bool   `form:"partial"`
	}
	// Lossy says that the query rests on lost days, so the form asks whether to go on.
	Lossy bool
}

// ErasePage asks for an id, and then whether to erase it.
type ErasePage struct {
	layout.Form
	ID string
	// User is nil if the id is Unknown, or could not be looked up in time.
	User    *service.UserResult
	Unknown bool
}

func (p *NamePage) name() string { return p.Held.Name.Name }

func (p *NamePage) attached() bool { return p.Held.Pattern != "" }

// configurable is false for an attached tag or dimension, of which the store holds nothing.
func (p *NamePage) configurable() bool { return !p.attached() || p.Held.Kind == service.EventKind }

// shownFields names the parameters that show their own mistakes.
func (p *NamePage) shownFields() []string {
	var fields []string
	if p.configurable() {
		fields = append(fields, "description", "keep")
	}
	switch {
	case p.attached():
	case p.Held.Kind == service.TagKind:
		fields = append(fields, "ids")
	case p.Held.Kind == service.EventKind:
		fields = append(fields, "from", "to")
	}
	return fields
}

func (p *NamePage) keepHint() string {
	switch {
	case p.Held.Kind == service.TagKind:
		return "Counted from the tag's first write: 7d, 12h or forever."
	case p.attached():
		return "How long each archived day is kept: 90d, 52w or forever. The application's own keys are not touched."
	}
	return "How long each day is kept: 90d, 52w or forever. It applies to the days already stored too."
}

func (p *NamePage) deleteDays() string {
	return p.To(paths.DeleteDays, url.Values{"name": {p.name()}, "from": {p.Days.From}, "to": {p.Days.To}})
}

func idsField(f layout.Form, value string) ui.Field { return f.Field("ids", "User ids", value, "") }

const idsHint = "One a line, or with commas or spaces between them."
