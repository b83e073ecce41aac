package cli

import (
	"context"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/fault"
	"rollcall/service/message"
)

type configureCommand struct {
	Name        string   `arg:"" help:"An event, a tag or a dimension. With any setting but --description, --no-times or --dimension, a new name becomes an event."`
	Description *string  `placeholder:"TEXT" help:"What it means, for those who use it."`
	Keep        *string  `placeholder:"LIFETIME" help:"How long each day of an event is kept, or a tag from its first write: 90d, 12h or forever. It applies to what is stored too."`
	Hourly      *bool    `negatable:"" help:"Count an event by the hour too, from now on."`
	Times       *bool    `negatable:"" help:"Count how often each user does an event, from now on."`
	Amounts     []string `name:"amount" sep:"none" placeholder:"NAME" help:"Keep this amount of an event from now on, and its times. Repeat it for more."`
	Properties  []string `name:"property" sep:"none" placeholder:"NAME" help:"Keep this property of an event from now on. Repeat it for more."`
	Dimension   bool     `help:"Make a new name a dimension, so that the trait of that name is kept when an SDK sends it."`
	Yes         bool     `help:"Go on even if --keep deletes stored days at once."`
}

// Run answers with the name as it now is, which also shows up one that was mistyped.
func (c *configureCommand) Run(ctx context.Context, a *app) error {
	return a.withParts(ctx, func(p parts) error {
		name, err := p.service.TypedName(ctx, c.Name)
		if err != nil {
			return err
		}
		err = p.acts.Configure(ctx, account.CommandLine, name, service.NameSettings{
			Description: c.Description, Keep: c.Keep, Hourly: c.Hourly, Confirm: c.Yes, Dimension: c.Dimension,
			Times: c.Times, Amounts: new(service.NameList(c.Amounts)), Properties: new(service.NameList(c.Properties)),
		})
		if err != nil && fault.From(err).Field == "confirm" {
			return message.Errorf("%w, with --yes", err)
		}
		if err != nil {
			return err
		}
		held, err := p.service.Inventory(ctx, service.InventoryRequest{Name: name})
		if err != nil {
			return err
		}
		return a.print(held, nil)
	})
}
