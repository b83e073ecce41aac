package intake

import (
	"context"
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/feed"
	"rollcall/service/internal/importer"
	"rollcall/service/internal/store"
	"rollcall/service/internal/write"
)

// reading is what some rows of a batch say.
type reading struct {
	arrivals []write.Arrival
	// rowOf has the row of each arrival.
	rowOf []int
	// problems has the first reason of each bad row.
	problems map[int]error
}

// readRows reads the rows of a batch from first up to end. It fails only if the store does.
func readRows(ctx context.Context, reader *importer.Rows, rows []feed.Row, first, end int) (reading, error) {
	r := reading{make([]write.Arrival, 0, end-first), make([]int, 0, end-first), map[int]error{}}
	if err := reader.Refresh(ctx); err != nil {
		return r, err
	}
	if err := reader.Expect(ctx, end-first, func(i int) string { return string(rows[first+i].JSON) }); err != nil {
		return r, err
	}
	for i := first; i < end; i++ {
		before := len(r.arrivals)
		if err := r.read(ctx, reader, &rows[i]); err != nil && rows[i].Problem == nil && fault.Passing(err) {
			return r, err
		} else if err != nil {
			r.problems[i] = err
		}
		for range r.arrivals[before:] {
			r.rowOf = append(r.rowOf, i)
		}
	}
	return r, nil
}

func (r *reading) read(ctx context.Context, reader *importer.Rows, row *feed.Row) (err error) {
	before := len(r.arrivals)
	switch reader.Sent = row.Sent; {
	case row.Problem != nil:
		return row.Problem
	case row.Cells == nil:
		r.arrivals, err = reader.Message(ctx, r.arrivals, row.JSON)
	default:
		arrival, err := reader.Cells(row.Cells)
		if err != nil {
			return err
		}
		r.arrivals = append(r.arrivals, arrival)
	}
	ticket := row.Ticket
	for i := before; i < len(r.arrivals); i++ {
		if r.arrivals[i].Event == "" {
			r.arrivals[i].Ticket = ticket // for the sake of its stream
			continue
		}
		if ticket.Position-row.Ticket.Position == feed.MaxEvents {
			r.arrivals = slices.Delete(r.arrivals, before, len(r.arrivals))
			return fault.New(fault.OverLimit, "the record has more than %d events", feed.MaxEvents)
		}
		if id := r.arrivals[i].Ticket.ID; id != 0 && row.Messages != nil {
			r.arrivals[i].Ticket = store.Ticket{Stream: row.Messages, Position: ticket.Position, ID: id}
		} else {
			r.arrivals[i].Ticket = ticket
		}
		ticket.Position++
	}
	return err
}

func textOf(row feed.Row) string {
	if row.Cells != nil {
		return strings.Join(row.Cells, ", ")
	}
	return string(row.JSON[:min(len(row.JSON), 2*maxTextBytes)])
}
