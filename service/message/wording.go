package message

import (
	"cmp"
	"slices"
)

// Field is an argument that names a parameter. By default it is written as a URL spells it: unit.
type Field string

// Flag is a Field that by default is written as the command line spells it: --prefix.
type Flag string

func (f Flag) String() string { return "--" + string(f) }

// Topic identifies a piece of advice: the field that it is about, and which of
// the things that can be said of that field it is.
type Topic struct{ Field, Name string }

// Advice is a message that tells the reader how to set a field. Its format is
// for the command line; a form, which has other controls, may have its own.
func Advice(field, name, format string, args ...any) Message {
	m := New(format, args...)
	m.topic = Topic{field, name}
	return m
}

// Wording is how a page or the command line speaks of fields. What it leaves out keeps its words.
type Wording struct {
	// Fields has the words for a Field or a Flag, by its name.
	Fields map[string]Message
	// Advice has the format to use for a topic, which is a [Phrase]. It gets the arguments of the
	// advice, and may take all of them, none, or some by their index: %[2]s.
	// A topic without a Field stands for that Name with any field.
	Advice map[Topic]string
}

// With rewords the message, and the messages and errors within it.
func (m Message) With(w Wording) Message {
	if m.format == "" {
		return m
	}
	if advice := cmp.Or(w.Advice[m.topic], w.Advice[Topic{Name: m.topic.Name}]); advice != "" {
		m.format, m.singular = advice, ""
	}
	m.args = slices.Clone(m.args)
	for i, arg := range m.args {
		if _, drawn := arg.(Inset); drawn {
			continue
		}
		if inner, ok := nested(arg); ok {
			m.args[i] = inner.With(w)
		} else if words, ok := w.Fields[fieldName(arg)]; ok && fieldName(arg) != "" && !words.IsZero() {
			m.args[i] = words
		}
	}
	return m.spelled()
}

// Mentions reports whether the message names a field, or gives advice about it.
func (m Message) Mentions(field string) bool {
	return field != "" && (m.topic.Field == field || slices.ContainsFunc(m.args, func(arg any) bool {
		inner, _ := nested(arg)
		return fieldName(arg) == field || inner.Mentions(field)
	}))
}

func nested(arg any) (Message, bool) {
	switch arg := arg.(type) {
	case Message:
		return arg, true
	case Worder:
		return arg.Words(), true
	case error:
		return Of(arg), true
	}
	return Message{}, false
}

// fieldName is empty for an argument that is no Field or Flag.
func fieldName(arg any) string {
	switch arg := arg.(type) {
	case Field:
		return string(arg)
	case Flag:
		return string(arg)
	}
	return ""
}
