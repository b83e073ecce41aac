package cli

import (
	"context"

	"rollcall/service"
	"rollcall/service/message"
)

type upgradeCommand struct{}

func (upgradeCommand) Run(ctx context.Context, a *app) error {
	return a.withStore(ctx, func(svc *service.Service) error {
		bar := progress{app: a}
		result, err := svc.Upgrade(ctx, bar.steps(message.Sense("progress", "Packing")))
		bar.clear()
		switch {
		case err != nil && result.To != 0:
			return message.Errorf("the store has format %d and can be used, but packing it did not end; run upgrade again: %w", result.To, err)
		case err != nil:
			return err
		case result.From == result.To:
			a.say(message.New("The store has format %d already. Its tiny sets are packed, and its unions are up to date.", result.To))
		default:
			a.say(message.New("Raised the store from format %d to %d. Older Rollcalls now refuse it.", result.From, result.To))
		}
		return nil
	})
}
