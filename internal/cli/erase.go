package cli

import (
	"context"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/message"
	"rollcall/service/query"
)

type eraseCommand struct {
	ID  string `arg:"" help:"The user's id, as it was recorded."`
	Yes bool   `help:"Do it. Without this, the command only says what would go."`
}

func (c *eraseCommand) Run(ctx context.Context, a *app) error {
	return a.withStore(ctx, func(svc *service.Service) error {
		id, err := svc.TypedID(ctx, c.ID)
		if err != nil {
			return err
		}
		what := "the user " + query.Quote(id) + " from every stored event, tag and dimension"
		if !c.Yes {
			return errUnconfirmed("erase "+what, service.EraseLimits)
		}
		stored, err := actsOn(svc).Erase(ctx, account.CommandLine, id)
		if err != nil {
			return err
		}
		if stored {
			a.say("Erased " + what + ".")
		} else {
			a.say("Nobody had the id " + query.Quote(id) + " in what Rollcall stores, so nothing was removed.")
		}
		a.note(message.New(service.EraseLimits))
		return nil
	})
}
