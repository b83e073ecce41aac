package importer

import (
	"context"
	"errors"
	"io"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// openChoices is every option that must be given or corrected before a file can be read.
type openChoices []*fault.Error

func (c *openChoices) add(err error) {
	if err != nil {
		*c = append(*c, fault.From(err))
	}
}

func (c openChoices) Error() string { return c.Words().String() }

func (c openChoices) Words() message.Message {
	if len(c) == 1 {
		return c[0].Words()
	}
	numbered := make([]message.Message, len(c))
	for i, choice := range c {
		numbered[i] = message.New("(%d) %s", i+1, choice)
	}
	return message.New("%d things must be settled: %s", len(c), message.Join("%s; %s", numbered))
}

// refuse names all open choices in one error. The order of the dates is one of
// them if the rows, which are read on for as long as they leave it open, never show it.
func (l *loader) refuse(ctx context.Context, open openChoices, rows stream) error {
	order := l.times.order
	for n := 0; l.columns.time != none && !order.decided() && (n < sampleRows || order.waiting.line > 0); n++ {
		r, err := rows()
		if errors.Is(err, io.EOF) && order.waiting.line > 0 {
			open.add(order.settle())
		}
		if err != nil {
			break
		}
		// Only the evidence is wanted: a bad row is reported once the columns are known.
		_, _ = l.times.read(r.line, r.cell(l.columns.time), "")
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fault.Invalid(open[0].Field, "%w; %s", open, l.table.describe())
}
