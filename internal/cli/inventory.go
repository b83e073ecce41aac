package cli

import (
	"context"
	"strconv"

	"rollcall/service"
	"rollcall/service/message"
)

type inventoryCommand struct {
	Request service.InventoryRequest `embed:""`
}

func (c *inventoryCommand) Run(ctx context.Context, a *app) error {
	return a.withStore(ctx, func(svc *service.Service) error {
		page, err := svc.Inventory(ctx, c.Request)
		if err != nil {
			return err
		}
		notes := page.NoteMessages()
		if page.Next != nil {
			notes = append(notes, message.New("There are %d names in all. Go on with --after %s.", page.Total, strconv.Quote(*page.Next)))
		}
		return a.printAnswer(c.Request, page, notes)
	})
}
