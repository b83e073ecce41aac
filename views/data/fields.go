package data

import (
	"slices"
	"strings"

	"rollcall/service/intake"
	"rollcall/service/message"
)

// KeptField is what a button beside a field posts. One of Amount, Property and Dimension is the field's name.
type KeptField struct {
	Amount    string `form:"keep-amount"`
	Property  string `form:"keep-property"`
	Dimension string `form:"keep-dimension"`
}

// fieldGroup is the fields of one event, or without an event the traits of users.
type fieldGroup struct {
	event string
	// own is those that the application sends, and presets those that its SDK adds to every message.
	own, presets []intake.SeenField
}

// groupFields takes fields that are sorted by their events.
func groupFields(fields []intake.SeenField) (groups []fieldGroup) {
	for _, f := range fields {
		if len(groups) == 0 || groups[len(groups)-1].event != f.Event {
			groups = append(groups, fieldGroup{event: f.Event})
		}
		if g := &groups[len(groups)-1]; strings.HasPrefix(f.Name, "$") {
			g.presets = append(g.presets, f)
		} else {
			g.own = append(g.own, f)
		}
	}
	return groups
}

// FieldsOf picks the fields of one event.
func FieldsOf(event string, fields []intake.SeenField) []intake.SeenField {
	return slices.DeleteFunc(fields, func(f intake.SeenField) bool { return f.Event != event })
}

func (g fieldGroup) title() message.Message {
	if g.event == "" {
		return message.New("Traits of users")
	}
	return message.Text(g.event)
}

// namedInSummary is how many fields a closed group names.
const namedInSummary = 6

// summary names the first of the group's own fields, and counts the rest.
func (g fieldGroup) summary() message.Message {
	var names []string
	for _, f := range g.own[:min(len(g.own), namedInSummary)] {
		names = append(names, clipCell(f.Name))
	}
	switch rest := len(g.own) + len(g.presets) - len(names); {
	case len(names) == 0:
		return g.presetsWords()
	case rest > 0:
		return message.Sense("fields", "%s and %d more", message.List(names), rest)
	}
	return message.List(names)
}

func (g fieldGroup) presetsWords() message.Message {
	return message.Plural(len(g.presets), "%d field that the SDK adds", "%d fields that the SDK adds")
}

var (
	fieldsTitle = message.New("Fields seen and not kept")
	fieldsLead  = message.New("SDKs sent these in the last week, and their values were dropped. Keeping one applies from now on. An event cannot stop keeping an amount or a property.")
)
