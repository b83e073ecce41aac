package compile

import (
	"rollcall/service/fault"
	"rollcall/service/query"
)

// blame is where a mistake in a query is reported.
type blame struct {
	field    string
	position int
	// audience is set inside a saved audience; position is then that of its name.
	audience string
}

func (b blame) at(position int) blame {
	if b.audience == "" {
		b.position = position
	}
	return b
}

func (b blame) errorf(format string, args ...any) error {
	err := fault.At(b.position, format, args...)
	if b.audience != "" {
		err = fault.At(b.position, "in the audience %s, %w", query.Quote(b.audience), err)
	}
	return fault.InField(b.field, err)
}
