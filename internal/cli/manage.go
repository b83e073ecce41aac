package cli

import (
	"context"
	"strings"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/query"
)

type inventoryCommand struct {
	Request service.InventoryRequest `embed:""`
}

func (c *inventoryCommand) Run(ctx context.Context, a *app) error {
	return a.withStore(ctx, a.settings.config(), func(svc *service.Service) error {
		page, err := svc.Inventory(ctx, c.Request)
		if err != nil {
			return err
		}
		notes := page.NoteMessages()
		if page.Next != nil {
			notes = append(notes, message.New("There are %d names in all. Go on with --after %q.", page.Total, *page.Next))
		}
		return a.print(page, notes)
	})
}

type configureCommand struct {
	Name        string  `arg:"" help:"An event, a tag or a dimension. With --keep or --hourly, a new name becomes an event."`
	Description *string `placeholder:"TEXT" help:"What it means, for those who use it."`
	Keep        *string `placeholder:"LIFETIME" help:"How long each day of an event is kept, or a tag from its first write: 90d, 12h or forever. It applies to what is stored too."`
	Hourly      *bool   `negatable:"" help:"Count an event by the hour too, from now on."`
	Yes         bool    `help:"Go on even if --keep deletes stored days at once."`
}

// Run answers with the name as it now is, which also shows up one that was mistyped.
func (c *configureCommand) Run(ctx context.Context, a *app) error {
	return a.withStore(ctx, a.settings.config(), func(svc *service.Service) error {
		err := actsOn(svc).Configure(ctx, account.CommandLine, c.Name, service.NameSettings{Description: c.Description, Keep: c.Keep, Hourly: c.Hourly, Confirm: c.Yes})
		if err != nil && fault.From(err).Field == "confirm" {
			return message.Errorf("%w, with --yes", err)
		}
		if err != nil {
			return err
		}
		held, err := svc.Inventory(ctx, service.InventoryRequest{Name: c.Name})
		if err != nil {
			return err
		}
		return a.print(held, nil)
	})
}

type deleteCommand struct {
	Name string `arg:"" help:"What to delete."`
	// Pointers, so that --from "$UNSET" is refused and not taken to mean the whole name.
	From *string `placeholder:"DAY" help:"Delete only days of an event, from this day, week or month. Needs --to."`
	To   *string `placeholder:"DAY" help:"The last day, week or month to delete."`
	Yes  bool    `help:"Do it. Without this, the command only says what would go."`
}

func (c *deleteCommand) Run(ctx context.Context, a *app) error {
	return a.withStore(ctx, a.settings.config(), func(svc *service.Service) error {
		what, err := c.deleteOrDescribe(ctx, svc)
		if err != nil {
			return err
		}
		if !c.Yes {
			return errUnconfirmed("delete " + what)
		}
		a.say("Deleted " + what + ".")
		return nil
	})
}

// deleteOrDescribe says in words what the command names, and with --yes deletes it.
func (c *deleteCommand) deleteOrDescribe(ctx context.Context, svc *service.Service) (what string, err error) {
	if c.From == nil && c.To == nil {
		if c.Yes {
			return actsOn(svc).Delete(ctx, account.CommandLine, c.Name)
		}
		return svc.DescribeDelete(ctx, c.Name)
	}
	days := service.DayRange{Event: c.Name}
	if c.From != nil {
		days.From = *c.From
	}
	if c.To != nil {
		days.To = *c.To
	}
	if c.Yes {
		return actsOn(svc).DeleteDays(ctx, account.CommandLine, days)
	}
	return svc.DescribeDeleteDays(ctx, days)
}

func errUnconfirmed(deed string, more ...string) error {
	lines := append([]string{"this would " + deed + ", for good; add --yes to go on"}, more...)
	return fault.New(fault.InvalidInput, "%s", strings.Join(lines, "\n"))
}

type eraseCommand struct {
	ID  string `arg:"" help:"The user's id, as it was recorded."`
	Yes bool   `help:"Do it. Without this, the command only says what would go."`
}

func (c *eraseCommand) Run(ctx context.Context, a *app) error {
	return a.withStore(ctx, a.settings.config(), func(svc *service.Service) error {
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
