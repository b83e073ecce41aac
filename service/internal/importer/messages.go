package importer

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/sdk"
	"rollcall/service/internal/store"
	"rollcall/service/internal/write"
)

// messages reads the messages of SDKs in a file or a stream. It keeps the declared fields, and those that the options name.
type messages struct {
	calls   *Calls
	named   []namedField
	decimal mark
	// times says that the options have every event count its times.
	times    bool
	arrivals []write.Arrival
}

// namedField is a dimension, an amount or a property that an option takes from each message.
type namedField struct {
	option, name string
	// field is a property or a trait. path, in gjson's syntax, is tried in a message that has no such field.
	field, path string
	// found says that some message has had it.
	found bool
}

// readsMessages reports whether the options leave it to a message of an SDK to say who did what, and when.
func (o Options) readsMessages() bool {
	return o.Event+o.EventColumn+o.Tag+o.UserColumn+o.TimeColumn+o.Date == ""
}

// bareField gives revenue for properties.revenue.
func bareField(path string) string {
	if parent, field, nested := strings.Cut(path, "."); nested && (parent == "properties" || parent == "traits") {
		return field
	}
	return path
}

// newMessages reads times and amounts as a loader does. No column of named is a position.
func newMessages(ctx context.Context, svc *service.Service, l *loader, named []typedColumn) (*messages, error) {
	calls, err := NewCalls(ctx, svc)
	if err != nil {
		return nil, err
	}
	l.times.order.alone = true
	calls.times = l.times
	m := &messages{calls: calls, decimal: point, times: l.options.Times || len(l.options.Amounts) > 0}
	if l.decimal == comma {
		m.decimal = comma
	}
	for _, typed := range named {
		keys := strings.Split(typed.column, ".")
		for i := range keys {
			keys[i] = gjson.Escape(keys[i])
		}
		m.named = append(m.named, namedField{option: typed.option, name: typed.keptAs(), field: bareField(typed.column), path: strings.Join(keys, ".")})
	}
	return m, nil
}

// each visits every call in turn, by its index, with its arrival or else why it is bad. An error is the store's, or visit's.
func (m *messages) each(ctx context.Context, calls []sdk.Call, visit func(i int, a *write.Arrival, bad error) error) error {
	arrivals, refused, err := m.calls.Read(ctx, m.arrivals[:0], calls)
	m.arrivals = arrivals
	for i := 0; i < len(calls) && err == nil; i++ {
		if len(refused) > 0 && refused[0].Index == i {
			err, refused = visit(i, nil, refused[0].Cause), refused[1:]
			continue
		}
		a := &arrivals[0]
		if arrivals = arrivals[1:]; calls[i].ID == "" {
			a.Ticket = store.Ticket{} // each such line is an occurrence, as each row of a table is
		}
		a.Times = m.times && a.Event != ""
		err = visit(i, a, m.addNamed(&calls[i], a))
	}
	return err
}

func (m *messages) addNamed(call *sdk.Call, a *write.Arrival) error {
	for i := range m.named {
		named := &m.named[i]
		if call.Kind == sdk.Link || named.option != "dimension" && call.Kind != sdk.Track {
			continue
		}
		field := named.in(call)
		if field.Value == "" {
			continue
		}
		named.found = true
		if err := m.add(named, field, call.Kind, a); err != nil {
			return fault.New(fault.InvalidInput, "%w", inField(field, err))
		}
	}
	return nil
}

// in gives a field without a value if the message lacks it.
func (n *namedField) in(call *sdk.Call) sdk.Field {
	at := slices.IndexFunc(call.Fields, func(f sdk.Field) bool { return f.Name == n.field })
	if at < 0 {
		at = slices.IndexFunc(call.Fields, func(f sdk.Field) bool { return strings.EqualFold(f.Name, n.field) })
	}
	if at >= 0 {
		return call.Fields[at]
	}
	return sdk.Field{Name: n.field, Value: sdk.Value(gjson.Get(call.Text, n.path).Raw)}
}

func (m *messages) add(named *namedField, field sdk.Field, kind sdk.Kind, a *write.Arrival) error {
	if named.option == "amount" {
		value, has, err := readCallAmount(field, m.decimal)
		if has && err == nil {
			a.Amounts = withAmount(a.Amounts, named.name, &value)
		}
		return err
	}
	value, err := readCallValue(field)
	switch {
	case err != nil:
	case named.option == "property":
		a.Properties = withProperty(a.Properties, named.name, value)
	case kind == sdk.Unset:
		a.Values = append(a.Values, write.DimensionValue{Dimension: named.name})
	case value != "" || kind == sdk.Set:
		a.Values = append(a.Values, write.DimensionValue{Dimension: named.name, Value: value, Once: kind == sdk.SetOnce})
	}
	return err
}

// omitted is the fields that have been left out since it was last called.
func (m *messages) omitted() []Omitted {
	return slices.DeleteFunc(m.calls.Omitted(), func(o Omitted) bool {
		return slices.ContainsFunc(m.named, func(n namedField) bool { return strings.EqualFold(n.field, o.Name) })
	})
}
