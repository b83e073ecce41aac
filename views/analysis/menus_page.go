package analysis

import (
	"net/url"
	"slices"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

// listsWhole reports whether the page knows all the choices of a menu.
func (q Question) listsWhole(m Menu) bool {
	if m.draws.Event != "" && m.draws.Dimension == "" {
		event, _ := q.Names.Find(m.draws.Event)
		return len(q.valuesFor(m)) == len(event.Properties.All())
	}
	kinds := slices.Clone(m.draws.Kinds)
	if m.draws.Families {
		kinds = append(kinds, service.EventKind, service.TagKind)
	}
	if m.draws.Dimension != "" {
		_, listed := q.valuesFor(m)[m.draws.Dimension]
		return listed
	}
	if m.draws.Values {
		if kinds = append(kinds, service.DimensionKind); len(q.DimensionValues) < len(q.Names.Of(service.DimensionKind)) {
			return false
		}
	}
	return !slices.ContainsFunc(kinds, func(kind service.Kind) bool { return slices.Contains(q.Shortened, kind) })
}

// valuesFor is the values that the page knows of the dimensions, or of the properties of a menu's event.
func (q Question) valuesFor(m Menu) map[string][]string {
	if m.draws.Event != "" {
		return q.PropertyValues[m.draws.Event]
	}
	return q.DimensionValues
}

// choices is what the page knows of a menu's choices.
func (q Question) choices(m Menu) []ui.Group {
	return m.groups(offer{names: q.Names, prefixes: q.Families, values: q.valuesFor(m)})
}

// queryChoices is choices for a menu of queries, with the changes to the values of the chosen one.
func (q Question) queryChoices(m Menu, f ui.Field) []ui.Group {
	m.chosen = f.Value
	changes := m.valueChanges(offer{values: q.valuesFor(m)})
	if len(changes) > 0 && len(changes[0].Options) > 0 { // it has several values, and so is no other choice
		changes = slices.Insert(changes, 0, ui.Group{Label: message.Sense("heading of choices", "Chosen"), Options: ui.Options([]string{f.Value})})
	}
	return append(q.choices(m), changes...)
}

func (q Question) searchURL(m Menu) string {
	params := url.Values{"menu": {m.key}}
	if m.draws.Dimension != "" {
		params.Set("dimension", m.draws.Dimension)
	}
	if m.draws.Event != "" {
		params.Set("event", m.draws.Event)
	}
	return q.To(paths.Choices, params)
}
