package cli

import (
	"context"
	"net/url"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/query"
)

type audienceCommands struct {
	Save   saveAudienceCommand   `cmd:"" help:"Name a query, for use in any other, or redefine the name." example:"audience save active 'signin or read or order' --description 'Did anything'"`
	List   listAudiencesCommand  `cmd:"" help:"List the saved audiences, and which others use each." example:"audience list"`
	Remove removeAudienceCommand `cmd:"" help:"Delete a saved audience that no other uses." example:"audience remove active"`
}

type saveAudienceCommand struct {
	Name        string `arg:"" help:"What other queries will call it."`
	Query       string `arg:"" help:"Who is in it."`
	Description string `placeholder:"TEXT" help:"What it means, for those who use it."`
}

func (c *saveAudienceCommand) Run(ctx context.Context, a *app) error {
	return a.withStore(ctx, func(svc *service.Service) error {
		if err := svc.SaveAudience(ctx, service.Audience(*c)); err != nil {
			return pointAt(url.Values{"query": {c.Query}}, err)
		}
		a.say("Saved " + query.Quote(c.Name) + ".")
		return nil
	})
}

type listAudiencesCommand struct{}

func (listAudiencesCommand) Run(ctx context.Context, a *app) error {
	return a.withStore(ctx, func(svc *service.Service) error {
		list, err := svc.Audiences(ctx)
		if err != nil {
			return err
		}
		return a.print(list, nil)
	})
}

type removeAudienceCommand struct {
	Name string `arg:"" help:"The audience's name."`
}

func (c *removeAudienceCommand) Run(ctx context.Context, a *app) error {
	return a.withStore(ctx, func(svc *service.Service) error {
		if err := actsOn(svc).DeleteAudience(ctx, account.CommandLine, c.Name); err != nil {
			return err
		}
		a.say("Removed " + query.Quote(c.Name) + ".")
		return nil
	})
}
