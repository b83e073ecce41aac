package importer

import (
	"context"
	"errors"
	"io"
	"time"

	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/period"
)

// read takes a whole file into a batch. now is in the store's zone.
func read(ctx context.Context, file io.Reader, options Options, now time.Time, into batch, summary *Summary) error {
	l, err := newLoader(options, now, into, summary)
	if err != nil {
		return err
	}
	table, err := opener{options, newHeaderNames(options), summary, ctx.Err}.open(file)
	if err != nil {
		return err
	}
	if table.close != nil {
		defer table.close()
	}
	l.times.from1904, l.exactIDs = table.from1904, table.exactIDs
	rows := table.rest.after(table.layout.data)
	if summary.watch != nil {
		rows = summary.watch(table.layout, rows)
	}
	if open := l.use(table.layout); len(open) > 0 {
		return l.refuse(ctx, open, rows)
	}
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
	// held is nil unless dates are waiting for their order.
	held *heldRows
	// total is a row that is a sum, and no user, if it proves to be the last.
	total *row
}

func (r *reading) take(ctx context.Context, next *row) error {
	if f := next.flaws; f != nil {
		for _, cell := range f.unusable {
			if f.cause == nil && len(r.summary.Columns) > cell.column && len(r.summary.Columns[cell.column].Uses) > 0 {
				f.cause, f.at = cell.cause, cell.column+1
			}
		}
	}
	if r.total != nil {
		if err := r.pass(ctx, r.total); err != nil {
			return err
		}
		r.total = nil
	}
	if r.isTotal(next) {
		r.total = new(next.clone())
		return nil
	}
	return r.pass(ctx, next)
}

func (r *reading) isTotal(next *row) bool {
	user := next.cell(r.columns.user)
	labelled := isTotal(user) || r.columns.user != 0 && isTotal(next.cell(0)) && !hasDigit(user)
	// In a bare list, total may be a user's name; 合计 is not.
	return labelled && !r.exactIDs && (r.table.width > 1 || isPhrase(next.cell(0))) && !isDate(next.cell(r.columns.time))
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
	if r.checkShape(next) == nil {
		// Only the evidence is wanted now; a bad date is reported in its turn.
		_, err = r.times.read(next.line, next.cell(r.columns.time), "")
	}
	if _, contradicts := errors.AsType[*fault.Error](err); contradicts {
		return err
	}
	if r.times.order.decided() {
		return r.loadHeld(ctx)
	}
	return nil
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
		r.held.close()
		r.held = nil
	}
}

func (r *reading) finish(ctx context.Context) error {
	order := r.times.order
	if r.held != nil {
		if err := order.settle(); err != nil {
			return err
		}
		if err := r.loadHeld(ctx); err != nil {
			return err
		}
	}
	s := r.summary
	if order.decided() && !order.typed {
		s.note("Dates like %s were read as %s.", order.narrowedBy.text, order.possible)
	}
	if r.total != nil {
		s.note("Line %d is a row of totals, and was left out.", r.total.line)
	}
	if r.short.count > 0 {
		s.note("%s had fewer cells than the header, first on line %d; the last cells were taken as empty.", message.Count(r.short.count, "row"), r.short.line)
	}
	if r.noValue.count > 0 {
		s.note("%s had a mark such as #N/A or NULL for a dimension, first on line %d; it set no value.", message.Count(r.noValue.count, "row"), r.noValue.line)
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
	for i, values := range r.spellings {
		if !r.filled[i] && s.Rows > 0 {
			s.note("No row had a value for %s.", r.columns.dimensions[i].name)
		}
		if values.found() {
			s.note("%q and %q are different values of %s, because values must match exactly.", values.first, values.second, r.columns.dimensions[i].name)
		}
	}
	switch {
	case s.Rows == 0 && s.Skipped == 0:
		return fault.New(fault.InvalidInput, "the file has no rows to import")
	case s.Rows == 0 && r.rivals.standIn != none:
		return fault.New(fault.InvalidInput, "no row can be imported: %w; %s", s.firstBadRow(), r.standInAdvice())
	case s.Rows == 0:
		return fault.New(fault.InvalidInput, "no row can be imported: %w", s.firstBadRow())
	case s.Skipped > 0 && !r.options.SkipBadRows:
		return fault.New(fault.InvalidInput, "the file would be refused for %s; %s", message.Count(s.Skipped, "bad row"), r.remedy(message.New("mend the file")))
	}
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
