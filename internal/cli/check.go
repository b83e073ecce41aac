package cli

import (
	"context"
	"slices"

	"github.com/dustin/go-humanize"

	"rollcall/service"
	"rollcall/service/message"
)

type checkCommand struct {
	DryRun bool `help:"Only look, and repair nothing."`
}

func (c *checkCommand) Run(ctx context.Context, a *app) error {
	return a.withParts(ctx, func(p parts) error {
		bar := progress{app: a}
		result, err := p.service.Check(ctx, !c.DryRun, bar.steps(message.Sense("progress", "Checking")))
		bar.clear()
		if err != nil {
			return err
		}
		if err := p.deliveries.Check(ctx, result); err != nil {
			return err
		}
		if err := p.reports.Check(ctx, result); err != nil {
			return err
		}
		if len(result.Problems) > 0 || a.settings.Format != "table" {
			if err := a.print(result, nil); err != nil {
				return err
			}
		}
		a.say(message.New("Names checked: %s. Segments: %s. Text ids: %s. Problems found: %d.", humanize.Comma(int64(result.Names)),
			humanize.Comma(int64(result.Segments)), humanize.Comma(int64(result.TextIDs)), len(result.Problems)))
		switch {
		case result.Sound():
			return nil
		case slices.ContainsFunc(result.Problems, func(found service.Problem) bool { return found.Repairable && !found.Repaired }):
			return message.Errorf("the store has problems; without --dry-run, check repairs those that it can")
		}
		return message.Errorf("the store has problems that cannot be repaired from what is left")
	})
}
