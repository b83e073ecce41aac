package cli

import (
	"context"

	"rollcall/service"
)

// userCommand is the analysis of one user, whose id may have been pasted with spaces.
type userCommand struct {
	Request service.UserRequest `embed:""`
}

func (c *userCommand) Run(ctx context.Context, a *app) error {
	return a.withStore(ctx, func(svc *service.Service) (err error) {
		if c.Request.ID, err = svc.TypedID(ctx, c.Request.ID); err != nil {
			return err
		}
		user, err := svc.User(ctx, c.Request)
		if err != nil {
			return err
		}
		return a.printAnswer(c.Request, user, user.NoteMessages())
	})
}
