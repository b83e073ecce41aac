package importer

import (
	"slices"
	"strings"

	"rollcall/service/amount"
	"rollcall/service/internal/input"
	"rollcall/service/internal/plain"
	"rollcall/service/internal/sdk"
	"rollcall/service/internal/store"
	"rollcall/service/internal/write"
	"rollcall/service/message"
)

// Omitted is a field that was left out because it is not declared.
type Omitted struct {
	// Event is empty for a trait of a user.
	Event, Name string
	// Numeric says that its first value was a number.
	Numeric bool
}

// mostOmitted bounds the memory for a sender that makes up names.
const mostOmitted = 1000

type omissions struct {
	list []Omitted
	seen map[[2]string]bool
}

func (o *omissions) add(event string, field sdk.Field) {
	if o.seen[[2]string{event, field.Name}] || len(o.list) == mostOmitted || field.IsComposite() || field.Value == "null" {
		return
	}
	if input.CheckName(store.Dimension, field.Name) != nil {
		return // it could not be declared
	}
	if o.seen == nil {
		o.seen = map[[2]string]bool{}
	}
	name := strings.Clone(field.Name)
	o.seen[[2]string{event, name}] = true
	o.list = append(o.list, Omitted{event, name, field.IsNumber()})
}

// Omitted returns the fields that have been left out since it was last called, each once.
func (c *Calls) Omitted() []Omitted {
	list := c.omitted.list
	c.omitted = omissions{}
	return list
}

func (c *Calls) readFields(call *sdk.Call, event *declared, a *write.Arrival) error {
	for _, field := range call.Fields {
		asAmount, asProperty := slices.Index(event.keeps.Amounts, field.Name), slices.Index(event.keeps.Properties, field.Name)
		if asAmount < 0 && asProperty < 0 {
			c.omitted.add(event.name, field)
		}
		if asAmount >= 0 {
			value, has, err := readCallAmount(field, point)
			if err != nil {
				return inField(field, err)
			}
			if has {
				a.Amounts = withAmount(a.Amounts, event.keeps.Amounts[asAmount], &value)
			}
		}
		if asProperty >= 0 {
			value, err := readCallValue(field)
			if err != nil {
				return inField(field, err)
			}
			a.Properties = withProperty(a.Properties, event.keeps.Properties[asProperty], value)
		}
	}
	return nil
}

func (c *Calls) readTraits(call *sdk.Call) (values []write.DimensionValue, err error) {
	for _, field := range call.Fields {
		trait := c.declared.names[field.Name]
		if trait.kind != store.Dimension {
			if call.Kind != sdk.Unset {
				c.omitted.add("", field)
			}
			continue
		}
		set := write.DimensionValue{Dimension: trait.name, Once: call.Kind == sdk.SetOnce}
		if call.Kind != sdk.Unset {
			if set.Value, err = readCallValue(field); err != nil {
				return nil, inField(field, err)
			}
		}
		if set.Value != "" || !set.Once {
			values = append(values, set)
		}
	}
	return values, nil
}

func inField(field sdk.Field, err error) error {
	return message.Errorf("in the field %q, %w", field.Name, err)
}

func errComposite() error { return message.Errorf("there is an object or a list, and not one value") }

func readCallValue(field sdk.Field) (string, error) {
	if field.IsComposite() {
		return "", errComposite()
	}
	value := oneLine(readText(trim(field.Text())))
	if hasFullWidth(value) {
		value = narrowNumber(value)
	}
	if value == "" || isNoValue(value) || isNullWord(value) {
		return "", nil
	}
	return strings.Clone(value), plain.CheckValue(value)
}

// readCallAmount reads a number, or a text such as $1,234.50.
func readCallAmount(field sdk.Field, decimal mark) (value amount.Amount, has bool, err error) {
	switch {
	case field.IsComposite():
		return value, false, errComposite()
	case field.IsNumber():
		value, err = amount.Parse(string(field.Value))
		return value, true, err
	}
	text := trim(field.Text())
	f, err := parseFigure(text)
	if err != nil || f.digits == "" {
		return value, false, err
	}
	if f.marks&decimal == 0 {
		return value, false, notAmount(text)
	}
	value, err = f.value(decimal)
	return value, true, err
}
