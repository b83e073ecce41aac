package sqlfeed

import (
	"context"
	"math"
	"slices"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/feed"
	"rollcall/service/internal/store"
	"rollcall/service/message"
)

// sizes are counts of rows.
type sizes struct {
	// page is what one statement reads, unless more share a cursor.
	page int
	// window is how many rows may overtake one that has not committed.
	window int
	// stride is the new rows after which a sweep ends, so that the floor can follow a backlog.
	stride int
	// most is what a sweep may hold the ids of.
	most int
}

var defaultSizes = sizes{page: 5000, window: 100_000, stride: 400_000, most: 4_000_000}

// batchBytes bounds the cells that wait for the sink.
const batchBytes = 16 << 20

// window reads the rows from a floor up, again and again, and gives the sink those that are new. The floor rises to a cursor only
// after a sweep that began when every row below it must have committed. What keeps a row from counting twice is its ticket;
// the ids here only spare the store.
type window struct {
	pager
	sizes
	sink   feed.Sink
	stream string
	// column and key are the names of the cursor and of the key, if there is one.
	column, key string
	late        time.Duration
	// zone is that of times without one.
	zone *time.Location

	// progress is as the sink has stored it.
	progress progress
	// taken has the ids of the last sweep.
	taken idSet

	waiting      []feed.Row
	waitingBytes int
}

type idSet map[uint64]struct{}

func (s idSet) has(id uint64) bool {
	_, found := s[id]
	return found
}

func (s idSet) sum() (sum uint64) {
	for id := range s {
		sum += id
	}
	return sum
}

// resume goes on from the stored progress. If the rows of the last sweep are as they were, it knows them again, so that a run from
// cron does not write them each time, nor bring back a user who has been erased since.
func (w *window) resume(ctx context.Context) error {
	marks, _, err := w.sink.Resume(ctx)
	if err != nil {
		return err
	}
	if w.progress, err = progressOf(marks); err != nil {
		return err
	}
	swept, ids := w.progress.Swept, idSet{}
	for s, more := w.from(swept.From), swept.To != ""; more && !swept.To.below(s.value) && len(ids) <= w.most; {
		s, more, err = w.readPage(ctx, s, func(row tableRow) error {
			if !swept.To.below(row.cursor) && len(ids) <= w.most {
				ids[row.id] = struct{}{}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if ids.sum() == swept.Sum {
		w.taken = ids
	}
	return nil
}

// sweep reads from the floor to the last row, or with more set through a stride of a backlog, and stores its progress.
func (w *window) sweep(ctx context.Context) (more bool, err error) {
	_, began, err := w.sink.Resume(ctx)
	if err != nil {
		return false, err
	}
	type pageStart struct {
		cursor cursor
		before int
	}
	var (
		p       = &w.progress
		floor   = p.nextFloor(began.Time, w.late)
		horizon = horizon(w.kind, began.Time.In(w.zone))
		stream  = &store.Stream{Name: w.stream, Rereads: true, Floor: position(p.Floor.rounded())}
		met     = make(idSet, len(w.taken))
		starts  []pageStart
		fresh   int
		// settled is the last cursor that is fit to be a floor.
		last, settled cursor
	)
	s := w.from(p.Floor)
	for more = true; more && fresh < w.stride; {
		starts = append(starts, pageStart{settled, len(met)})
		s, more, err = w.readPage(ctx, s, func(row tableRow) error {
			if last = row.cursor; row.rounded <= horizon && !math.IsInf(row.rounded, 0) {
				settled = last
			}
			if met.has(row.id) {
				return nil
			}
			if met[row.id] = struct{}{}; len(met) > w.most {
				return fault.Invalid("cursor", "more than %d rows would have to be read at every poll, since they share values of %q or lie in the future; "+
					"choose a finer cursor, or give its zone with %s", w.most, w.column, message.Flag("file-timezone"))
			}
			if w.taken.has(row.id) {
				return nil
			}
			fresh++
			return w.give(ctx, row, stream)
		})
		if err == nil && len(w.waiting) > 0 {
			err = w.flush(ctx)
		}
		if err != nil {
			return false, err
		}
	}

	_, ended, err := w.sink.Resume(ctx)
	if err != nil {
		return false, err
	}
	report := feed.Report{CaughtUp: began}
	if more {
		report = feed.Report{Behind: feed.Unknown}
		if s.value.below(floor) {
			floor = s.value
		}
	}
	for _, start := range starts {
		if len(met)-start.before >= w.window {
			p.Crowded = start.cursor
		}
	}
	w.taken, p.Swept = met, sweptRows{p.Floor, last, met.sum()}
	p.advance(floor, sighting{settled, ended.Time}, w.late)
	if report.Mark, err = p.mark(); err != nil {
		return false, err
	}
	return more, w.flush(ctx, report)
}

// give sends rows in the midst of a statement only if it is larger than a page should be, since its transaction is open meanwhile.
func (w *window) give(ctx context.Context, row tableRow, stream *store.Stream) error {
	given := feed.Row{Cells: slices.Clone(row.cells), Ticket: store.Ticket{Stream: stream, Position: position(row.rounded), ID: row.id}}
	if w.key != "" && row.ordinal > 0 {
		given.Problem = fault.Invalid("key", "another row has the same %q and %q, so the key does not tell them apart", w.column, w.key)
	}
	w.waiting = append(w.waiting, given)
	for _, cell := range row.cells {
		w.waitingBytes += len(cell)
	}
	if len(w.waiting) > w.page || w.waitingBytes > batchBytes {
		return w.flush(ctx)
	}
	return nil
}

func (w *window) flush(ctx context.Context, reports ...feed.Report) error {
	batch := batchOf(w.waiting, w.column, w.place)
	batch.Reports = reports
	w.waiting, w.waitingBytes = nil, 0
	return w.sink.Take(ctx, batch)
}

// batchOf names each row by its cursor, which is at a place among the cells.
func batchOf(rows []feed.Row, column string, place int) feed.Batch {
	where := func(row int) message.Message { return message.Text(column + " = " + rows[row].Cells[place]) }
	return feed.Batch{Rows: rows, Where: where, Parts: 1}
}
