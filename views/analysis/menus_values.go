package analysis

import (
	"slices"
	"unicode/utf8"

	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/views/ui"
)

const (
	// mostChosenValues is the most values of a condition that a menu changes. Each choice repeats them all.
	mostChosenValues = 20
	// longestSpeltOut is the most characters of a changed condition that its choice shows whole.
	longestSpeltOut = 60
)

// valueChanges offers to add a value to the chosen condition, such as city = 北京, or to take one out of it.
func (m Menu) valueChanges(o offer) []ui.Group {
	x, _ := query.Parse(m.chosen)
	match, ok := x.(query.Match)
	if !ok || match.Negated || !m.draws.Values || m.draws.Dimension != "" || len(match.Values) > mostChosenValues {
		return nil
	}
	option := func(values []query.Value, short message.Message) ui.Option {
		text := query.Match{Dimension: match.Dimension, Values: values}.String()
		if utf8.RuneCountInString(text) > longestSpeltOut {
			return ui.Option{Value: text, Label: short}
		}
		return ui.Option{Value: text, Label: message.Text(text)}
	}
	more, fewer := ui.Group{Label: message.New("Add a value")}, ui.Group{Label: message.New("Take a value out")}
	for _, value := range o.values[match.Dimension] {
		if !slices.ContainsFunc(match.Values, func(v query.Value) bool { return v.Text == value }) {
			more.Options = append(more.Options, option(append(slices.Clone(match.Values), query.Value{Text: value}), message.Sense("one more value", "or %s", value)))
		}
	}
	if len(match.Values) > 1 && o.text == "" {
		for i, value := range match.Values {
			fewer.Options = append(fewer.Options, option(slices.Delete(slices.Clone(match.Values), i, i+1), message.Sense("one value fewer", "without %s", value.Text)))
		}
	}
	return []ui.Group{fewer, more}
}
