// Package importer reads files into a bulk load, and the rows of streams and the messages of SDKs into arrivals. All three
// share the reading of ids, dates and amounts. service/importer gives the part for files its public names.
//
// A file is read once, as a stream. A source turns its bytes into rows of text;
// everything after that (the header, ids, dates, bad rows) knows no format.
package importer

import (
	"context"
	"io"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/write"
	"rollcall/service/message"
)

// Options says how to read a file, as it was typed. A column is a header in any
// letter case, a position from 1, or a path into JSON such as properties.$os.
type Options struct {
	Event       string   `form:"event,omitempty" placeholder:"NAME" help:"Put every row into this event."`
	EventColumn string   `form:"event-column,omitempty" placeholder:"COL" help:"The column that names each row's event."`
	Tag         string   `form:"tag,omitempty" placeholder:"NAME" help:"Give every user in the file this tag."`
	Dimensions  []string `form:"dimension,omitempty" name:"dimension" sep:"none" placeholder:"COL[=NAME]" help:"Store this column as a dimension. Repeat it for more."`
	UserColumn  string   `form:"user-column,omitempty" placeholder:"COL" help:"The column of user ids."`
	TimeColumn  string   `form:"time-column,omitempty" placeholder:"COL" help:"The column of dates or times."`
	Date        string   `form:"date,omitempty" placeholder:"DAY" help:"The day of every row, for a file without times."`
	DateOrder   string   `form:"date-order,omitempty" placeholder:"ORDER" help:"How to read 03/04/26 when the file cannot tell: dmy, mdy or ymd."`
	Encoding    string   `form:"encoding,omitempty" placeholder:"NAME" help:"The encoding of a file that is not UTF-8 or marked UTF-16, such as gbk."`
	Delimiter   string   `form:"delimiter,omitempty" placeholder:"CHAR" help:"What separates the columns: a character, tab, space or an escape such as \\001. Default: found from the file."`
	Sheet       string   `form:"sheet,omitempty" placeholder:"NAME" help:"The sheet to read from a workbook that has several."`
	SkipBadRows bool     `form:"skip-bad-rows,omitempty" help:"Import the good rows and report the others."`
	DryRun      bool     `form:"dry-run,omitempty" help:"Read and report, but write nothing."`

	Header       string `form:"header,omitempty" placeholder:"yes|no" help:"Whether the first row names the columns. Default: found from the file."`
	FileTimezone string `form:"file-timezone,omitempty" placeholder:"NAME" help:"The zone of times that have no offset, such as UTC or Europe/Paris. Default: the store's."`

	Times      bool     `form:"times,omitempty" help:"Count how often each user did the event: each row is one time."`
	Amounts    []string `form:"amount,omitempty" name:"amount" sep:"none" placeholder:"COL[=NAME]" help:"Add up this column as an amount of the event, and count times. Repeat it for more."`
	Properties []string `form:"property,omitempty" name:"property" sep:"none" placeholder:"COL[=NAME]" help:"Keep this column as a property of each row's event. Repeat it for more."`
	Decimal    string   `form:"decimal,omitempty" placeholder:"point|comma" help:"The decimal mark of amounts, when the file cannot tell what 1,234 is."`
	Add        bool     `form:"add,omitempty" help:"Add the rows to the times and amounts that are stored for the same users and days. The same file is never added twice."`
	Overwrite  bool     `form:"overwrite,omitempty" help:"Replace the times, amounts and properties that are stored for the same users and days."`
}

// Import is ImportFiles for one file.
func Import(ctx context.Context, svc *service.Service, file io.Reader, options Options, progress func(done, total int)) (*Summary, error) {
	return ImportFiles(ctx, svc, only(file), options, progress)
}

// ImportFiles reads all the files to their ends, and only then writes. The summary is never nil: beside an error it holds
// what was learnt up to there.
func ImportFiles(ctx context.Context, svc *service.Service, files []File, options Options, progress func(done, total int)) (*Summary, error) {
	summary := newSummary(options.DryRun)
	return summary, run(ctx, svc, files, options, false, progress, summary)
}

// run is a trial, which reads less of the store and so compares no totals, only for a preview.
func run(ctx context.Context, svc *service.Service, files []File, options Options, trial bool, progress func(done, total int), summary *Summary) error {
	if err := options.check(); err != nil {
		return err
	}
	now, err := svc.Now(ctx)
	if err != nil {
		return err
	}
	newBatch := svc.NewBatch
	if trial {
		newBatch = svc.NewTrialBatch
	}
	load, err := newBatch(ctx)
	if err != nil {
		return err
	}
	batch := write.ImportBatch{Batch: load}
	logs := &logs{service: svc, batch: batch}
	err = read(ctx, files, options, now.In(batch.Zone()), batch, logs, summary)
	summary.describe(batch.Summary())
	logs.profiles.describe(summary)
	if err != nil {
		return err
	}
	kept, err := batch.AlreadyKept(ctx)
	if err != nil {
		return err
	}
	summary.alreadyKept = len(kept) > 0
	var outcome service.TotalsOutcome
	switch {
	case !options.DryRun:
		summary.Writing = true
		if err = batch.Commit(ctx, progress); err == nil {
			err = logs.profiles.write(ctx, svc)
		}
		outcome = batch.Totals()
	case !trial && !summary.cutShort: // a part of a user's day says nothing about the whole
		outcome, err = batch.Compare(ctx)
	}
	if err == nil {
		summary.describeTotals(outcome, kept, options)
	} else if fault.From(err).Field == "add" {
		summary.noteLacking(kept) // whoever must choose between adding and overwriting should know
	}
	return asOption(err)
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
	case o.Add && o.Overwrite:
		return fault.Invalid("add", "give either %s or %s, but not both", message.Flag("add"), message.Flag("overwrite"))
	case o.Tag != "" && o.totalsOption() != "":
		return fault.Invalid(o.totalsOption(), "%s is for events, and a tag has no times, amounts or properties; leave it out, or use %s",
			message.Flag(o.totalsOption()), message.Flag("event"))
	case o.Decimal != "" && len(o.Amounts) == 0:
		return fault.Invalid("decimal", "%s says how to read amounts; leave it out, or name their column with %s", message.Flag("decimal"), message.Flag("amount"))
	}
	return nil
}

// totalsOption is the first option given that only events can have, or empty.
func (o Options) totalsOption() string {
	switch {
	case len(o.Amounts) > 0:
		return "amount"
	case len(o.Properties) > 0:
		return "property"
	case o.Times:
		return "times"
	case o.Add:
		return "add"
	case o.Overwrite:
		return "overwrite"
	}
	return ""
}
