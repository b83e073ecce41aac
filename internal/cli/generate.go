package cli

import (
	"context"

	"rollcall/service"
	"rollcall/service/message"
)

type generateCommand struct {
	Users   int    `required:"" placeholder:"N" help:"How many users."`
	Days    int    `required:"" placeholder:"N" help:"How many days, ending today."`
	Seed    uint64 `default:"1" placeholder:"N" help:"The same seed gives the same users. Default: 1."`
	Amounts bool   `help:"Also give orders their revenue, and orders and sign-ins a platform and a version."`
}

// Run answers with the catalog, which shows what there now is to ask about.
func (c *generateCommand) Run(ctx context.Context, a *app) error {
	return a.withStore(ctx, func(svc *service.Service) error {
		if err := a.generate(ctx, svc, service.GenerateRequest{Users: c.Users, Days: c.Days, Seed: c.Seed, Amounts: c.Amounts}); err != nil {
			return err
		}
		catalog, err := svc.Catalog(ctx, service.CatalogRequest{})
		if err != nil {
			return err
		}
		return a.print(catalog, catalog.NoteMessages())
	})
}

// generate writes sample data whose names are in the command's language.
func (a *app) generate(ctx context.Context, svc *service.Service, request service.GenerateRequest) error {
	bar := progress{app: a}
	defer bar.clear()
	request.Language = a.language
	return svc.Generate(ctx, request, bar.steps(message.Sense("progress", "Making sample data")))
}
