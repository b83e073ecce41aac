package write

import (
	"bytes"
	"encoding/json"
	"slices"

	"rollcall/service/amount"
	"rollcall/service/fault"
	"rollcall/service/internal/input"
	"rollcall/service/internal/ledger"
	"rollcall/service/internal/plain"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// Amounts is those of one occurrence, by name. In JSON each is a number, or a string that holds one.
type Amounts map[string]amount.Amount

// Properties is those of one occurrence, by name. An empty value is none. In JSON a value may also be a number or a
// boolean, which is kept as it is written.
type Properties map[string]string

// scalar is a JSON value that is no object or list, as text. That of null is empty.
type scalar struct {
	text      string
	composite bool
}

func (s *scalar) UnmarshalJSON(data []byte) error {
	switch {
	case data[0] == '"' && !bytes.ContainsRune(data, '\\'): // which spares most values a second decoder
		s.text = string(data[1 : len(data)-1])
	case data[0] == '"':
		return json.Unmarshal(data, &s.text)
	case data[0] == '{' || data[0] == '[':
		s.composite = true
	case !bytes.Equal(data, []byte("null")):
		s.text = string(data)
	}
	return nil
}

// eachScalar calls take with each member of a JSON object that is not null or "".
func eachScalar(field string, data []byte, take func(name, text string) error) error {
	var members map[string]scalar
	if json.Unmarshal(data, &members) != nil {
		return fault.Invalid(field, "%s must be an object of names and values", message.Field(field))
	}
	if bytes.Count(data, []byte(":")) > len(members) { // else there is no room for a repeat
		if name, repeated := repeatedName(data); repeated {
			return fault.Invalid(field, "%s has %.40q twice; give it once", message.Field(field), name)
		}
	}
	for name, value := range members {
		if value.composite {
			return fault.Invalid(field, "%.40q in %s is an object or a list; give it one value", name, message.Field(field))
		}
		if value.text == "" {
			continue
		}
		if err := take(name, value.text); err != nil {
			return err
		}
	}
	return nil
}

// repeatedName finds a name that a valid JSON object has twice. A map would keep only its last value.
func repeatedName(object []byte) (name string, repeated bool) {
	decoder, seen := json.NewDecoder(bytes.NewReader(object)), map[json.Token]bool{}
	for _, err := decoder.Token(); err == nil && decoder.More(); err = decoder.Decode(new(json.RawMessage)) {
		key, _ := decoder.Token() // it is valid
		if seen[key] {
			name, _ = key.(string)
			return name, true
		}
		seen[key] = true
	}
	return "", false
}

// UnmarshalJSON leaves out the amounts that are null or "".
func (a *Amounts) UnmarshalJSON(data []byte) error {
	*a = Amounts{}
	return eachScalar("amounts", data, func(name, text string) (err error) {
		if (*a)[name], err = amount.Parse(text); err != nil {
			return fault.InField("amounts", fault.New(fault.From(err).Code, "in the amount %.40q, %w", name, err))
		}
		return nil
	})
}

// UnmarshalJSON leaves out the properties that are null or "".
func (p *Properties) UnmarshalJSON(data []byte) error {
	*p = Properties{}
	return eachScalar("properties", data, func(name, text string) error { (*p)[name] = text; return nil })
}

var (
	amountNoun   = message.Sense("kind of text", "amount name")
	propertyNoun = message.Sense("kind of text", "property name")
)

// CheckKeeps refuses names that an event's amounts and properties may not have, and too many of them.
func CheckKeeps(event string, keeps store.Keeps) error {
	for _, name := range keeps.Amounts {
		if err := plain.Check("amounts", amountNoun, name, input.MaxNameBytes); err != nil {
			return err
		}
	}
	for _, name := range keeps.Properties {
		if err := plain.Check("properties", propertyNoun, name, input.MaxNameBytes); err != nil {
			return err
		}
	}
	return store.CheckKeeps(event, keeps)
}

func checkProperty(name, value string) error {
	if err := plain.CheckValue(value); err != nil {
		return fault.Invalid("properties", "in the property %q, %w", name, err)
	}
	return nil
}

// cells is what one occurrence has beside its user and time.
type cells struct {
	combination ledger.Combination
	amounts     []ledger.Cell
	// keeps has their names.
	keeps store.Keeps
}

// once is what each occurrence adds to an event that counts times.
var once = ledger.Cell{Column: ledger.Times, Value: amount.Whole(1)}

func sortedNames[Map ~map[string]V, V any](named Map) []string {
	names := make([]string, 0, len(named))
	for name := range named {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// checkCells checks the amounts and properties of an occurrence.
func checkCells(event string, amounts Amounts, properties Properties) (c cells, err error) {
	if len(amounts)+len(properties) == 0 {
		return c, nil
	}
	c.keeps.Amounts = sortedNames(amounts)
	c.keeps.Properties = slices.DeleteFunc(sortedNames(properties), func(name string) bool { return properties[name] == "" })
	if err := CheckKeeps(event, c.keeps); err != nil {
		return c, err
	}
	c.amounts = make([]ledger.Cell, 0, len(c.keeps.Amounts)+1) // with room for times
	for _, name := range c.keeps.Amounts {
		if err := amounts[name].Check(name); err != nil {
			return c, err
		}
		c.amounts = append(c.amounts, ledger.Cell{Column: name, Value: amounts[name]})
	}
	values := make([]string, 0, store.MaxProperties)
	for _, name := range c.keeps.Properties {
		if err := checkProperty(name, properties[name]); err != nil {
			return c, err
		}
		values = append(values, properties[name])
	}
	c.combination = ledger.Combine(c.keeps.Properties, values)
	return c, nil
}
