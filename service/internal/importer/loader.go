package importer

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/period"
)

// batch is what rows are loaded into: a write.ImportBatch. Each method keeps nothing on an error.
type batch interface {
	AddDay(event, user string, day period.Day) error
	AddHour(event, user string, hour period.Hour) error
	Keep(keeping service.Keeping) error
	Counts(event string) bool
	Add(occurrence service.Occurrence) error
	AddTag(tag, user string) error
	SetValue(dimension, user, value string) error
}

// loader turns rows into the members of a batch, and accounts for each row in the summary.
type loader struct {
	options Options
	batch   batch
	summary *Summary
	times   times
	// date is the day of every row, in a file without times.
	date moment
	// exactIDs has ids taken as they stand.
	exactIDs bool
	// pointed says that the file's format suggests a decimal point: it is JSON, or has commas between cells.
	pointed bool
	// decimal is the marks that the options allow amounts, and keepsTotals says that they make each row an occurrence.
	decimal     mark
	keepsTotals bool

	table   layout
	columns columns
	rivals  rivals
	// usualCells is how many cells a row has, with the empty ones at its end.
	usualCells int
	occurrences
	prints fingerprints
	// latest is nil unless the file has both dimensions and times.
	latest     *latest
	dimensions valueColumns
	// event is what the last good eventCell was read as.
	eventCell, event string

	short, nullUser, wrapped, fullWidth, untimed tally
}

// tally counts the rows that share an oddity, for a note.
type tally struct {
	count int64
	line  int
}

func (t *tally) add(line int) {
	t.count++
	t.line = cmp.Or(t.line, line)
}

func newLoader(options Options, now time.Time, into batch, summary *Summary) (l *loader, err error) {
	l = &loader{options: options, batch: into, summary: summary, keepsTotals: options.keepsTotals()}
	l.times = times{zone: now.Location(), days: map[string]period.Day{}}
	if l.times.order, err = newColumnOrder(options.DateOrder, period.DayOf(now)); err != nil {
		return nil, err
	}
	if l.times.fileZone, err = parseFileZone(options.FileTimezone); err != nil {
		return nil, err
	}
	if l.decimal, err = parseMark(options.Decimal); err != nil {
		return nil, err
	}
	if !slices.Contains([]string{"", headerYes, headerNo}, options.Header) {
		return nil, advise("header", "invalid", "--header must be yes or no, not %q", options.Header)
	}
	if options.Date != "" {
		l.date.day, err = parseDate(options.Date, period.DayOf(now))
	}
	return l, err
}

// use prepares the loader, and its batch, for the rows of a table.
func (l *loader) use(table layout) (open openChoices) {
	open = l.choose(table)
	l.summary.Columns = l.columns.list(table)
	if len(l.columns.dimensions) > 0 && l.columns.time != none {
		l.latest = newLatest(len(l.columns.dimensions))
	}
	open.add(l.keep())
	return open
}

// choose finds what each column is for, which is all that reading a row needs.
func (l *loader) choose(table layout) (open openChoices) {
	l.table = table.withKeys()
	l.columns, open = chooseColumns(l.table, l.options)
	l.rivals = findRivals(l.table, l.columns.user)
	l.usualCells = table.usualCells()
	l.dimensions = newValueColumns(l.columns.dimensions)
	l.prepareOccurrences()
	return open
}

// checkUsed spoils a row in which a column that is used holds no plain value.
func (l *loader) checkUsed(f *flaws) {
	for _, cell := range f.unusable {
		if f.cause == nil && l.columns.uses(cell.column) {
			f.cause, f.at = cell.cause, cell.column+1
		}
	}
}

// load adds a row, or records it as bad. It returns errUndecided for a row that must come again.
func (l *loader) load(r *row) error {
	if l.repeatsHeader(r) && !l.exactIDs {
		return nil
	}
	if err := l.add(r); err != nil {
		return l.skip(err)
	}
	return nil
}

// skip records a bad row, and refuses the file unless the options allow such. Any other error it returns as it is.
func (l *loader) skip(err error) error {
	bad, ok := errors.AsType[*rowError](err)
	if !ok {
		return err
	}
	l.summary.Skipped++
	if len(l.summary.BadRows) < listedBadRows {
		l.summary.BadRows = append(l.summary.BadRows, bad.row)
		l.summary.said.Add(bad.cause)
	}
	if l.options.SkipBadRows || l.options.DryRun {
		return nil
	}
	return fault.New(fault.InvalidInput, "%w. Nothing was imported: %s", bad, l.remedy(message.New("mend the row")))
}

// repeatsHeader finds the headers within files that were joined into one.
func (l *loader) repeatsHeader(r *row) bool {
	header := &l.table.header
	return header.cells != nil && r.cell(l.columns.user) == header.cell(l.columns.user) &&
		slices.Equal(r.cells[:r.width()], header.cells[:header.width()])
}

func (l *loader) bad(r *row, column int, cause error) error {
	return &rowError{BadRow{Line: r.line, Column: column + 1, Header: l.table.name(column), Cause: cause.Error()}, message.Of(cause)}
}

// badCell is bad, but for the errors of a column that are not one row's fault.
func (l *loader) badCell(r *row, column int, cause error) error {
	if _, fatal := errors.AsType[*fault.Error](cause); fatal || errors.Is(cause, errUndecided) {
		return cause
	}
	return l.bad(r, column, cause)
}

func (l *loader) checkShape(r *row) error {
	c := &l.columns
	switch {
	case r.spoilt():
		return l.bad(r, r.flaws.at-1, r.flaws.cause)
	case r.width() > l.table.width:
		return l.bad(r, none, message.Errorf("the row has %d cells but the table has %d; a cell that holds the separator needs quotes around it", r.width(), l.table.width))
	case len(r.cells) <= max(c.user, c.time, c.event):
		return l.bad(r, none, message.Errorf("the row %q has only %d of the table's %d cells", shortList(r.cells), len(r.cells), l.table.width))
	case len(l.amounts) > 0 && r.stored == nil:
		return l.checkCutAmounts(r)
	}
	return nil
}

// read reads and checks every cell that is used. It leaves the row's dimensions, amounts and properties in the loader.
func (l *loader) read(r *row) (user, event string, when *moment, err error) {
	if err := l.checkShape(r); err != nil {
		return "", "", nil, err
	}
	c := &l.columns
	if user = r.cells[c.user]; !l.exactIDs {
		user, err = readID(user)
	}
	if err != nil {
		if cell := r.cells[c.user]; cell == "" || isNoValue(cell) {
			l.rivals.seeAnonymous(r)
		}
		return "", "", nil, l.bad(r, c.user, err)
	}
	if when = &l.date; r.stored != nil && r.stored.when != nil {
		when = r.stored.when
	} else if c.time != none {
		if when, err = l.times.read(r.line, r.cells[c.time], r.cell(c.clock)); err != nil {
			return "", "", nil, l.badCell(r, c.time, err)
		}
	}
	if event = l.options.Event; c.event != none {
		if cell := r.cells[c.event]; cell != l.eventCell || cell == "" {
			if event = readText(cell); event == "" || isNoValue(event) {
				return "", "", nil, l.bad(r, c.event, message.Errorf("%q is not the name of an event", event))
			}
			l.eventCell, l.event = cell, event
		}
		event = l.event
	}
	if len(c.dimensions) > 0 {
		if column, err := l.dimensions.read(r); err != nil {
			return "", "", nil, l.bad(r, column, err)
		}
	}
	if l.keepsTotals {
		err = l.readOccurrence(r)
	}
	return user, event, when, err
}

// add reads the whole row before it touches the batch, so that a bad row leaves nothing there.
func (l *loader) add(r *row) error {
	user, event, when, err := l.read(r)
	if err != nil {
		return err
	}
	if err := l.write(r, user, event, when); err != nil {
		return err
	}

	if isPlaceholder(user) {
		l.nullUser.add(r.line)
	}
	if l.dimensions.odd.wrapped || l.properties.odd.wrapped {
		l.wrapped.add(r.line)
	}
	if l.dimensions.odd.fullWidth || l.properties.odd.fullWidth {
		l.fullWidth.add(r.line)
	}
	if l.times.fileZone != nil && !when.timed {
		l.untimed.add(r.line)
	}
	if l.dimensions.odd.marked {
		l.dimensions.noValue.add(r.line)
	}
	if l.properties.odd.marked {
		l.properties.noValue.add(r.line)
	}
	if len(r.cells) < l.table.width {
		l.short.add(r.line)
	}
	if l.summary.Rows++; l.summary.Rows <= previewRows {
		shown := Row{Line: r.line, Cells: slices.Clone(r.cells), User: user, Event: event, Amounts: l.shownAmounts()}
		if l.columns.time != none || l.columns.events {
			shown.Time = when.String()
		}
		l.summary.Preview = append(l.summary.Preview, shown)
	}
	return nil
}

func (l *loader) write(r *row, user, event string, when *moment) (err error) {
	switch {
	case l.options.Tag != "":
		err = l.batch.AddTag(l.options.Tag, user)
	case event != "" && l.counts(event):
		err = l.addOccurrence(r, user, event, when)
	case event != "" && when.timed:
		err = l.batch.AddHour(event, user, when.hour())
	case event != "":
		err = l.batch.AddDay(event, user, when.day)
	}
	if err != nil {
		return l.refused(r, err, true)
	}
	untouched := event == "" && l.options.Tag == ""
	var latest []int64
	var instant int64
	for i, value := range l.dimensions.values {
		if value == "" {
			continue
		}
		if l.latest != nil && latest == nil {
			latest, instant = l.latest.of(user), when.instant(l.times.zone)
		}
		if latest != nil && instant < latest[i] {
			continue
		}
		if err := l.batch.SetValue(l.columns.dimensions[i].name, user, value); err != nil {
			return l.refused(r, err, untouched)
		}
		untouched = false
		l.dimensions.kept(i)
		if latest != nil {
			latest[i] = instant
		}
	}
	return nil
}

// refused words the batch's refusal of a row. It is a bad row, which may be
// skipped, only if one of its cells is at fault and none of it is in the batch.
func (l *loader) refused(r *row, err error, untouched bool) error {
	cause := fault.From(err)
	column := none
	switch cause.Field {
	case "user":
		column = l.columns.user
	case "time":
		column = l.columns.time
	case "event":
		column = l.columns.event
	}
	if untouched && column != none && cause.Code == fault.InvalidInput {
		return l.bad(r, column, err)
	}
	refusal := fault.New(cause.Code, "line %d: %w", r.line, err)
	if cause.Field == "amount" || cause.Field == "property" {
		refusal.Field = cause.Field
	}
	return refusal
}
