package cli

import (
	"context"

	"github.com/alecthomas/kong"

	"rollcall/internal/dates"
	"rollcall/service/account"
	"rollcall/service/message"
	"rollcall/service/report"
)

type annotationCommands struct {
	Add    addAnnotationCommand    `cmd:"" blames-flags:"" help:"Add an annotation, which every chart that has its day shows." example:"annotation add today '5.1 released'\nannotation add 2027-02-06 'Spring Festival' --last-day 2027-02-12"`
	List   listAnnotationsCommand  `cmd:"" blames-flags:"" help:"List the annotations, in the order of their days." example:"annotation list --from 2026-12"`
	Edit   editAnnotationCommand   `cmd:"" blames-flags:"" help:"Change the days or the text of an annotation." example:"annotation edit '5.1 released' --day yesterday"`
	Remove removeAnnotationCommand `cmd:"" help:"Remove an annotation from every chart." example:"annotation remove '5.1 released'"`
}

type addAnnotationCommand struct {
	Day     string `arg:"" help:"Its day, such as 2026-12-01 or today."`
	LastDay string `placeholder:"DAY" help:"Its last day, if it has several."`
	Text    string `arg:"" help:"What happened, in up to 200 bytes."`
}

func (c *addAnnotationCommand) Run(ctx context.Context, a *app) error {
	return a.withParts(ctx, func(p parts) error {
		saved, added, err := p.acts.Annotate(ctx, account.CommandLine, report.Annotating(*c))
		if err != nil {
			return err
		}
		if !added {
			a.note(message.New("That note was there already."))
		}
		return a.print(report.AnnotationList{Annotations: []report.Annotation{saved}}, nil)
	})
}

type listAnnotationsCommand struct {
	From string `placeholder:"DAY" help:"Leave out those that end before this day."`
	To   string `placeholder:"DAY" help:"Leave out those that begin after this day."`
}

func (c *listAnnotationsCommand) Run(ctx context.Context, a *app) error {
	return a.withParts(ctx, func(p parts) error {
		list, err := p.reports.Annotations(ctx, report.AnnotationRange(*c))
		if err != nil {
			return err
		}
		return a.print(list, nil)
	})
}

type annotationArg struct {
	Annotation string `arg:"" help:"Its id, or its text."`
}

func (c annotationArg) withAnnotation(ctx context.Context, a *app, use func(parts, report.Annotation) error) error {
	return a.withParts(ctx, func(p parts) error {
		list, err := p.reports.Annotations(ctx, report.AnnotationRange{})
		if err != nil {
			return err
		}
		found, err := find(message.Sense("noun", "annotation"), c.Annotation, list.Annotations, func(a report.Annotation) (string, string) { return a.ID, a.Text })
		if err != nil {
			return err
		}
		return use(p, found)
	})
}

type editAnnotationCommand struct {
	annotationArg
	Day     *string `placeholder:"DAY" help:"Its day, such as 2026-12-01 or today."`
	LastDay *string `placeholder:"DAY" help:"Its last day, if it has several."`
	Text    *string `placeholder:"TEXT" help:"What happened, in up to 200 bytes."`
}

func (c *editAnnotationCommand) Run(ctx context.Context, a *app, line *kong.Context) error {
	if err := checkChanges(line); err != nil {
		return err
	}
	return c.withAnnotation(ctx, a, func(p parts, old report.Annotation) error {
		typed := old.Typed()
		change(&typed.Day, c.Day)
		change(&typed.LastDay, c.LastDay)
		change(&typed.Text, c.Text)
		saved, err := p.acts.UpdateAnnotation(ctx, account.CommandLine, old.ID, old.Version, typed)
		if err != nil {
			return err
		}
		return a.print(report.AnnotationList{Annotations: []report.Annotation{saved}}, nil)
	})
}

type removeAnnotationCommand struct{ annotationArg }

func (c *removeAnnotationCommand) Run(ctx context.Context, a *app) error {
	return c.withAnnotation(ctx, a, func(p parts, found report.Annotation) error {
		if _, err := p.acts.DeleteAnnotation(ctx, account.CommandLine, found.ID); err != nil {
			return err
		}
		a.say(message.New("Deleted the note “%s” from %s.", found.Text, dates.Days(found.Days())))
		return nil
	})
}
