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
	Files   []string         `arg:"" name:"file" sep:"none" predictor:"file" help:"Files or folders of CSV, TSV, aligned text, JSON Lines, xlsx or lists of ids, gzipped or not; - is standard input."`
	Options importer.Options `embed:""`
}

func (c *importCommand) Run(ctx context.Context, a *app) error {
	found, err := findFiles(ctx, c.Files)
	if err != nil {
		return err
	}
	return a.withStore(ctx, func(svc *service.Service) (err error) {
		for _, name := range []*string{&c.Options.Event, &c.Options.Tag} {
			if *name, err = svc.TypedName(ctx, *name); err != nil {
				return err
			}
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

func (a *app) listBadRows(summary *importer.Summary) {
	for _, bad := range summary.BadRowMessages() {
		a.say(message.New("Bad row: %s", bad))
	}
	if more := summary.Skipped - int64(len(summary.BadRows)); more > 0 {
		a.say(message.New("Bad rows not listed: %s", humanize.Comma(more)))
	}
}
