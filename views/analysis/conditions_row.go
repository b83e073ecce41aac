package analysis

import (
	"slices"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/views/builder"
	"rollcall/views/ui"
)

// conditionRow is one condition or group of the menus, with its place among them and the page that it is on.
type conditionRow struct {
	builder.Row
	at   builder.Place
	page *AudiencePage
	// event is set in a condition on one of its properties.
	event string
}

func (r conditionRow) inner(i int) conditionRow {
	row := conditionRow{Row: r.Rows[i], at: r.at.Inner(i), page: r.page}
	if r.Verb.Shape() == builder.ActivityShape {
		row.event = r.Name
	}
	return row
}

// partNames names the fields of a row, in their labels.
var partNames = map[string]message.Message{
	"verb":   message.Sense("part of a condition", "verb"),
	"name":   message.Sense("part of a condition", "name"),
	"test":   message.Sense("part of a condition", "test"),
	"n":      message.Sense("part of a condition", "n"),
	"unit":   message.Sense("part of a condition", "unit"),
	"period": message.Sense("part of a condition", "period"),
	"back":   message.Sense("part of a condition", "back"),
	"from":   message.Sense("part of a condition", "from"),
	"to":     message.Sense("part of a condition", "to"),
	"value":  message.Sense("part of a condition", "value"),
	"with":   message.Sense("part of a condition", "property"),
	"text":   message.Sense("part of a condition", "text"),
}

func (r conditionRow) field(part, value string) ui.Field {
	return r.page.Field(r.at.Param(part), message.New("Condition %s %s", r.at, partNames[part]), value, message.Message{})
}

func (r conditionRow) verb() ui.Field {
	f := r.field("verb", string(r.Verb))
	if r.at == "" {
		f.Label = message.New("Conditions to match")
	}
	return f
}

// addition is the field that adds a condition to a group.
func (r conditionRow) addition() ui.Field {
	f := r.page.Field(r.at.Param("add"), message.New("Add a condition"), "", message.New("Add a condition…"))
	if r.at != "" {
		f.Label = message.New("Add to group %s", r.at)
	}
	return f
}

// values is a field for each value, and a blank one for the next. A value can be taken out again, unless it is the only one.
func (r conditionRow) values() []ui.Field {
	var fields []ui.Field
	for i, value := range append(slices.Clone(r.Values), "") {
		f := r.field("value", value)
		if f.Index = i; i > 0 {
			f.Label = numbered(f.Label, i+1)
		}
		if value == "" {
			f.Placeholder = message.New("or…")
		} else if len(r.Values) > 1 {
			f.Placeholder = message.New("(remove this value)")
		}
		fields = append(fields, f)
	}
	return fields
}

func (r conditionRow) valueMenu() Menu { return valueMenu(r.event, r.Name) }

// named describes the event or the saved audience of the row. It is blank for a family.
func (r conditionRow) named() (name service.Name) {
	if !r.Family && r.Verb.Shape() == builder.ActivityShape {
		name, _ = r.page.Names.Find(r.Name)
	}
	return name
}

// propertyAddition is the field that adds a condition on a property to the row of an event.
func (r conditionRow) propertyAddition() ui.Field {
	f := r.field("with", "")
	f.Placeholder = message.New("with a property…")
	return f
}

func (r conditionRow) valueOptions(f ui.Field) []ui.Option {
	options := ui.Options(r.page.valuesFor(r.valueMenu())[r.Name])
	if f.Value == "" {
		return append(f.Blank(), options...)
	}
	return append(options, f.Blank()...)
}

// typedFields lists the fields in which something can be mistyped.
func (r conditionRow) typedFields() []ui.Field {
	return []ui.Field{
		r.field("name", r.Name), r.field("n", r.N), r.field("period", r.Period), r.field("back", r.Back),
		r.field("from", r.From), r.field("to", r.To), r.field("value", ""), r.field("text", r.Text),
	}
}

func (r conditionRow) kind() service.Kind {
	if r.named().Kind == service.AudienceKind {
		return service.AudienceKind
	}
	return service.EventKind
}
