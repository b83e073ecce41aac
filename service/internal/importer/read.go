package importer

import (
	"context"
	"errors"
	"io"

	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/period"
)

// readFile takes a whole file into the batch.
func (f *fileSet) readFile(ctx context.Context, file File, l *loader) error {
	content, release, err := file.Open()
	if err != nil {
		return err
	}
	defer release()
	folders := findPartitions(file.Folder)
	table, err := opener{f.options, newHeaderNames(f.options), folders, f.absent, l.summary, ctx.Err}.open(ctx, content)
	if err != nil {
		return err
	}
	if table.close != nil {
		defer table.close()
	}
	l.times.from1904, l.exactIDs, l.pointed = table.from1904, table.exactIDs, table.pointed
	found, rows := table.layout, table.rest.after(table.layout.data)
	if !table.isLog {
		found, rows = l.partitioned(folders, found, rows)
	}
	if f.summary.watch != nil {
		rows = f.summary.watch(found, rows)
	}
	if table.isLog {
		return f.logs.read(ctx, l, found, rows)
	}
	open := l.use(found)
	if table.use != nil {
		open.add(table.use(l))
	}
	if len(open) > 0 {
		return l.refuse(ctx, open, rows)
	}
	f.handOn(l)
	r := reading{loader: l}
	defer r.release()
	if err := each(ctx, rows, func(next *row) error { return r.take(ctx, next) }); err != nil {
		return err
	}
	return r.finish(ctx)
}

func each(ctx context.Context, rows stream, do func(*row) error) error {
	for n := 0; ; n++ {
		if n%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		r, err := rows()
		if err != nil {
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		}
		if err := do(r); err != nil {
			return err
		}
	}
}

// reading passes rows to the loader in their order, holding back those whose
// meaning depends on what follows.
type reading struct {
	*loader
	// held is nil unless dates are waiting for their order, or amounts for their decimal mark.
	held *heldRows
	// total is a row that may be a sum, and no user, if it proves to be the last. totalRows counts those that are.
	total     *row
	totalRows tally
}

func (r *reading) take(ctx context.Context, next *row) error {
	if next.flaws != nil {
		r.checkUsed(next.flaws)
	}
	kind := r.totalKind(next)
	if kind == totalAnywhere {
		r.totalRows.add(next.line)
		return nil
	}
	if r.total != nil {
		if err := r.pass(ctx, r.total); err != nil {
			return err
		}
		r.total = nil
	}
	if kind != noTotal {
		r.total = new(next.clone())
		return nil
	}
	return r.pass(ctx, next)
}

func (r *reading) pass(ctx context.Context, next *row) (err error) {
	if r.held == nil {
		if err := r.load(next); err == nil || !errors.Is(err, errUndecided) {
			return err
		}
		if r.held, err = newHeldRows(); err != nil {
			return err
		}
	}
	if err := r.held.add(next); err != nil {
		return err
	}
	if err := r.observe(next); err != nil || r.waits() {
		return err
	}
	return r.loadHeld(ctx)
}

// observe learns what a row shows of the order of dates and of decimal marks. It fails
// only if the row contradicts another; a bad cell is reported in its turn.
func (r *reading) observe(next *row) error {
	if r.checkShape(next) != nil {
		return nil //nolint:nilerr // the row is reported in its turn
	}
	var errs []error
	if r.columns.time != none {
		_, err := r.times.read(next.line, next.cell(r.columns.time), "")
		errs = append(errs, err)
	}
	for i := range r.amounts {
		errs = append(errs, r.amounts[i].observe(next))
	}
	for _, err := range errs {
		if _, contradicts := errors.AsType[*fault.Error](err); contradicts {
			return err
		}
	}
	return nil
}

func (r *reading) waits() bool {
	for i := range r.amounts {
		if r.amounts[i].mark.waits() {
			return true
		}
	}
	return r.times.order.waits()
}

func (r *reading) loadHeld(ctx context.Context) error {
	defer r.release()
	rows, err := r.held.rows()
	if err != nil {
		return err
	}
	return each(ctx, rows.stream(), r.load)
}

func (r *reading) release() {
	if r.held != nil {
		r.held.file.close()
		r.held = nil
	}
}

// settle loads the rows that are still waiting at the end of the file.
func (r *reading) settle(ctx context.Context) error {
	if r.held == nil {
		return nil
	}
	var open openChoices
	if r.times.order.waits() {
		open.add(r.times.order.settle())
	}
	open.add(settleMarks(r.amounts, r.pointed))
	switch len(open) {
	case 0:
		return r.loadHeld(ctx)
	case 1:
		return open[0]
	}
	return fault.Invalid(open[0].Field, "%w", open)
}

// loadLast loads the rows that are waiting, and then the last unless it is a row of totals.
func (r *reading) loadLast(ctx context.Context) error {
	last := r.total
	doubtful := last != nil && r.totalKind(last) == totalIfSum
	if doubtful && r.held != nil {
		if err := r.observe(last); err != nil {
			return err
		}
	}
	if err := r.settle(ctx); err != nil || last == nil {
		return err
	}
	if !doubtful || r.isSum(last) {
		r.totalRows.add(last.line)
		return nil
	}
	if err := r.pass(ctx, last); err != nil {
		return err
	}
	return r.settle(ctx)
}

func (r *reading) finish(ctx context.Context) error {
	if err := r.loadLast(ctx); err != nil {
		return err
	}
	s, order := r.summary, r.times.order
	if order.decided() && !order.typed {
		s.note("Dates like %s were read as %s.", order.narrowedBy.text, order.possible)
	}
	noteTotalRows(s, r.totalRows)
	if r.short.count > 0 {
		s.note("%s had fewer cells than the header, first on line %d; the last cells were taken as empty.", message.Count(r.short.count, "row"), r.short.line)
	}
	if n := r.dimensions.noValue; n.count > 0 {
		s.note("%s had a mark such as #N/A or NULL for a dimension, first on line %d; it set no value.", message.Count(n.count, "row"), n.line)
	}
	if r.wrapped.count > 0 {
		s.note("%s had a line break or a tab in a value, first on line %d; it was read as a space.", message.Count(r.wrapped.count, "row"), r.wrapped.line)
	}
	if r.nullUser.count > 0 {
		s.note("%s had a word such as NULL for the user id, first on line %d; it counts as one user of that name.", message.Count(r.nullUser.count, "row"), r.nullUser.line)
	}
	if r.fullWidth.count > 0 {
		s.note("%s had full-width letters or digits in a value, first on line %d; a query must spell it the same way.", message.Count(r.fullWidth.count, "row"), r.fullWidth.line)
	}
	if r.untimed.count > 0 && r.columns.time != none {
		s.note("%s had a date without a time of day, first on line %d; the file's time zone did not move it.", message.Count(r.untimed.count, "row"), r.untimed.line)
	}
	r.noteRivals()
	r.dimensions.note(s)
	r.describe(s)
	return nil
}

// parseDate reads the --date option: one day, spelt as in a query or as in a file.
func parseDate(typed string, today period.Day) (period.Day, error) {
	if days, err := period.Parse(typed, today); err == nil && days.Len() == 1 {
		return days.From, nil
	}
	if s, err := parseStamp(trim(typed)); err == nil && !s.open && !s.timed {
		return s.day, nil
	}
	return 0, advise("date", "invalid", "--date must be one day, such as 2026-04-03, today or yesterday, not %q", typed)
}
