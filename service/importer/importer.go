// Package importer loads events, tags and dimensions from files as people
// really save them. A file gives the result that a clean one would or, where it
// is ambiguous, an error that names the cause.
//
// A file is read once, as a stream. A source turns its bytes into rows of text;
// everything after that (the header, ids, dates, bad rows) knows no format.
package importer

import (
	"context"
	"io"

	"rollcall/service"
	"rollcall/service/fault"
)

// Options says how to read a file, as it was typed. A column is a header in any
// letter case, a position from 1, or a path into JSON such as properties.$os.
type Options struct {
	Event       string   `form:"event,omitempty" placeholder:"NAME" help:"Put every row into this event."`
	EventColumn string   `form:"event-column,omitempty" placeholder:"COL" help:"The column that names each row's event."`
	Tag         string   `form:"tag,omitempty" placeholder:"NAME" help:"Give every user in the file this tag."`
	Dimensions  []string `form:"dimension,omitempty" name:"dimension" sep:"none" placeholder:"COL[=NAME]" help:"Store this column as a dimension. Repeatable."`
	UserColumn  string   `form:"user-column,omitempty" placeholder:"COL" help:"The column of user ids."`
	TimeColumn  string   `form:"time-column,omitempty" placeholder:"COL" help:"The column of dates or times."`
	Date        string   `form:"date,omitempty" placeholder:"DAY" help:"The day of every row, for a file without times."`
	DateOrder   string   `form:"date-order,omitempty" placeholder:"ORDER" help:"How to read 03/04/26 when the file cannot tell: dmy, mdy or ymd."`
	Encoding    string   `form:"encoding,omitempty" placeholder:"NAME" help:"The encoding of a file that is not UTF-8 or marked UTF-16, such as gbk."`
	Delimiter   string   `form:"delimiter,omitempty" placeholder:"CHAR" help:"What separates the columns: a character, tab, space or an escape such as \\001 (default: found from the file)."`
	Sheet       string   `form:"sheet,omitempty" placeholder:"NAME" help:"The sheet to read from a workbook that has several."`
	SkipBadRows bool     `form:"skip-bad-rows,omitempty" help:"Import the good rows and report the others."`
	DryRun      bool     `form:"dry-run,omitempty" help:"Read and report, but write nothing."`

	Header       string `form:"header,omitempty" placeholder:"yes|no" help:"Whether the first row names the columns (default: found from the file)."`
	FileTimezone string `form:"file-timezone,omitempty" placeholder:"NAME" help:"The zone of times that have no offset, such as UTC or Europe/Paris (default: the store's)."`
}

// Import reads a file to its end and only then writes, so a file that is refused
// leaves the store as it was. progress, which may be nil, follows the writing.
//
// The summary is never nil. Beside an error it holds what was learnt up to
// there, so that a preview can show the header and rows that need correcting.
func Import(ctx context.Context, svc *service.Service, file io.Reader, options Options, progress func(done, total int)) (*Summary, error) {
	summary := newSummary(options.DryRun)
	return summary, run(ctx, svc, file, options, progress, summary)
}

func run(ctx context.Context, svc *service.Service, file io.Reader, options Options, progress func(done, total int), summary *Summary) error {
	if err := options.check(); err != nil {
		return err
	}
	now, err := svc.Now(ctx)
	if err != nil {
		return err
	}
	newBatch := svc.NewBatch
	if options.DryRun {
		newBatch = svc.NewTrialBatch
	}
	batch, err := newBatch(ctx)
	if err != nil {
		return err
	}
	err = read(ctx, file, options, now.In(batch.Zone()), batch, summary)
	summary.describe(batch.Summary())
	if err != nil || options.DryRun {
		return err
	}
	summary.Writing = true
	return batch.Commit(ctx, progress)
}

// check refuses options that contradict each other, before any reading.
func (o Options) check() error {
	switch {
	case o.Event != "" && o.EventColumn != "":
		return advise("event-column", "with event", "give either --event, for one event, or --event-column, but not both")
	case o.Tag != "" && (o.Event != "" || o.EventColumn != ""):
		return fault.Invalid("tag", "a file goes into either a tag or events; import it once for each")
	case o.Date != "" && o.TimeColumn != "":
		return advise("date", "with time column", "--date is for a file without times; give either it or --time-column")
	case o.Date != "" && o.Tag != "":
		return advise("date", "with tag", "a tag has no dates; leave out --date, or use --event")
	}
	return nil
}
