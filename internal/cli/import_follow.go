package cli

import (
	"context"
	"errors"
	"slices"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/intake"
	"rollcall/service/message"
)

// follow is import --follow. An interrupt is how it usually ends, and no failure.
func (c *importCommand) follow(ctx context.Context, a *app) error {
	if !slices.Equal(c.Files, []string{"-"}) {
		return fault.Invalid("follow", "%s reads standard input, as in: tail -n +1 -F FILE | rollcall import - --follow", message.Flag("follow"))
	}
	return a.withStore(ctx, func(svc *service.Service) error {
		if err := c.readNames(ctx, svc); err != nil {
			return err
		}
		summary, err := intake.New(svc).Follow(ctx, interruptible(ctx, a.stdin), c.Options, a.say)
		if err == nil && summary.Rows == 0 && summary.Skipped > 0 {
			err = fault.New(fault.InvalidInput, "no line could be imported")
		}
		if err != nil && summary.Rows == 0 {
			return err
		}
		return errors.Join(err, a.print(summary, nil))
	})
}
