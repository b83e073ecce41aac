package cli

import (
	"context"
	"errors"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/importer"
	"rollcall/service/message"
)

type importCommand struct {
	Files   []string         `arg:"" name:"file" sep:"none" predictor:"file" help:"Files or folders of CSV, TSV, aligned text, JSON Lines, Parquet, xlsx or lists of ids, gzipped or not; - is standard input."`
	Options importer.Options `embed:""`
	Follow  bool             `help:"Write the lines of standard input as they arrive, adding to the stored totals."`
}

func (c *importCommand) Run(ctx context.Context, a *app) error {
	if c.Follow {
		return c.follow(ctx, a)
	}
	found, err := findFiles(ctx, c.Files)
	if err != nil {
		return err
	}
	return a.withStore(ctx, func(svc *service.Service) error {
		if err := c.readNames(ctx, svc); err != nil {
			return err
		}
		bar := progress{app: a}
		bar.start(message.Sense("progress", "Reading"), found.size, progressbar.OptionShowBytes(true))
		summary, err := importer.ImportFiles(ctx, svc, found.toImport(ctx, a.stdin, bar.bar), c.Options, bar.steps(message.Sense("progress", "Writing")))
		bar.clear()
		if c.Options.SkipBadRows || c.Options.DryRun {
			a.listBadRows(summary)
		}
		// A dry run's report is its result, also for a file that would be refused.
		if err != nil && (!c.Options.DryRun || summary.Skipped == 0 && fault.From(err).Field != "add") {
			return err
		}
		notes := summary.NoteMessages()
		if c.Options.DryRun {
			notes = append(notes, message.New("This was a dry run, and nothing was written."))
		}
		return errors.Join(err, a.print(summary, notes))
	})
}

// readNames takes the event or the tag as the store spells it.
func (c *importCommand) readNames(ctx context.Context, svc *service.Service) (err error) {
	for _, name := range []*string{&c.Options.Event, &c.Options.Tag} {
		if *name, err = svc.TypedName(ctx, *name); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) listBadRows(summary *importer.Summary) {
	for _, bad := range summary.BadRowMessages() {
		a.say(message.New("Bad row: %s", bad))
	}
	if more := summary.Skipped - int64(len(summary.BadRows)); more > 0 {
		a.say(message.New("Bad rows not listed: %s", humanize.Comma(more)))
	}
}
