package message

import (
	"fmt"
	"reflect"

	"rollcall/internal/format"
)

// Stored is a message as plain data, for a record that is read later and maybe in another language.
// Its JSON is part of the store's format.
type Stored struct {
	// Text is the whole of a message that has no Format.
	Text     string `json:"text,omitempty"`
	Format   string `json:"format,omitempty"`
	Singular string `json:"singular,omitempty"`
	Sense    string `json:"sense,omitempty"`
	Capital  bool   `json:"capital,omitempty"`
	// Args fill the Format. One is a message in its turn, unless it has one of the fields below.
	Args    []Stored `json:"args,omitempty"`
	Count   *int64   `json:"count,omitempty"`
	Whole   *int64   `json:"whole,omitempty"`
	Decimal *float64 `json:"decimal,omitempty"`
	Field   Field    `json:"field,omitempty"`
}

// Store makes plain data of the message. It reads as before, but a Wording reaches only its Fields.
func (m Message) Store() Stored {
	if m.format == "" {
		return Stored{Text: m.english}
	}
	stored := Stored{Format: m.format, Singular: m.singular, Sense: m.sense, Capital: m.capital, Args: make([]Stored, len(m.args))}
	if len(m.args) > 0 {
		if n, ok := m.args[0].(grouped); ok { // the format for one may have no slot for it
			stored.Args[0].Count = new(int64(n))
		}
	}
	for _, slot := range append(format.Split(m.singular), format.Split(m.format)...) {
		if slot.Verb != 0 && slot.Arg >= 0 && slot.Arg < len(m.args) {
			stored.Args[slot.Arg] = storeArg(slot, m.args[slot.Arg])
		}
	}
	return stored
}

func storeArg(slot format.Piece, arg any) Stored {
	switch arg := arg.(type) {
	case grouped:
		return Stored{Count: new(int64(arg))}
	case Field:
		return Stored{Field: arg}
	}
	switch value, words := reflect.ValueOf(arg), slot.Verb == 's' || slot.Verb == 'q' || slot.Verb == 'v' || slot.Verb == 'w'; {
	case !words && value.CanInt():
		return Stored{Whole: new(value.Int())}
	case !words && value.CanUint():
		return Stored{Whole: new(int64(value.Uint()))}
	case !words && value.CanFloat():
		return Stored{Decimal: new(value.Float())}
	}
	if inner, ok := nested(arg); ok {
		return inner.Store()
	}
	if bytes, ok := arg.([]byte); ok {
		arg = string(bytes)
	}
	// A slot with a precision shows only the start of its text, and the rest is not kept.
	return Stored{Text: fmt.Sprintf("%"+slot.Flags+"s", fmt.Sprint(arg))}
}

// Message is the message that was stored.
func (s Stored) Message() Message {
	if s.Format == "" {
		return Text(s.Text)
	}
	m := Message{format: s.Format, singular: s.Singular, sense: s.Sense, capital: s.Capital}
	for _, arg := range s.Args {
		m.args = append(m.args, arg.value())
	}
	return m.spelled()
}

func (s Stored) value() any {
	switch {
	case s.Count != nil:
		return grouped(*s.Count)
	case s.Whole != nil:
		return *s.Whole
	case s.Decimal != nil:
		return *s.Decimal
	case s.Field != "":
		return s.Field
	}
	return s.Message()
}
