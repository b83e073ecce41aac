package data

import (
	"net/url"

	"rollcall/service"
	"rollcall/service/intake"
	"rollcall/service/message"
	"rollcall/views/layout"
	"rollcall/views/paths"
)

// NamePage is one name, and what was typed into its forms.
type NamePage struct {
	layout.Form
	Held     service.Holding
	Kept     []service.Kept
	Seen     []intake.SeenField
	Notes    []message.Message
	Settings TypedSettings
	Pasted   PastedTag
	Days     service.DayRange
	// Campaign is nil unless the name is a tag of one.
	Campaign *service.Campaign
}

func (p *NamePage) name() string { return p.Held.Name.Name }

func (p *NamePage) attached() bool { return p.Held.Pattern != "" }

// Recorded reports whether the name is an event that Rollcall itself stores, and so can have times, amounts and properties.
func (p *NamePage) Recorded() bool { return p.Held.Kind == service.EventKind && !p.attached() }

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
		fields = append(fields, "from", "to", "amounts", "properties")
	}
	return fields
}

func (p *NamePage) keepHint() message.Message {
	switch {
	case p.Held.Kind == service.TagKind:
		return message.New("Counted from the tag's first write: 7d, 12h or forever.")
	case p.attached():
		return message.New("How long each archived day is kept: 90d, 52w or forever. The application's own keys are not touched.")
	}
	return message.New("How long each day is kept: 90d, 52w or forever. It applies to the days already stored too.")
}

func (p *NamePage) deleteDaysURL() string {
	return p.To(paths.DeleteDays, url.Values{"name": {p.name()}, "from": {p.Days.From}, "to": {p.Days.To}})
}
