package cli

import (
	"context"
	"net/url"

	"rollcall/service"
	"rollcall/service/act"
	"rollcall/service/message"
	"rollcall/service/query"
)

type audienceCommands struct {
	Save   saveAudienceCommand   `cmd:"" help:"Name a query, for use in any other, or redefine the name." example:"audience save active 'signin or read or order' --description 'Did anything'"`
	List   listAudiencesCommand  `cmd:"" help:"List the saved audiences, and which others use each." example:"audience list"`
	Rename renameAudienceCommand `cmd:"" help:"Rename a saved audience, also in all that is saved and uses it." example:"audience rename active engaged"`
	Remove removeAudienceCommand `cmd:"" help:"Remove a saved audience that no other uses." example:"audience remove active"`
}

type saveAudienceCommand struct {
	Name        string `arg:"" help:"What other queries will call it."`
	Query       string `arg:"" help:"Who is in it."`
	Description string `placeholder:"TEXT" help:"What it means, for those who use it."`
}

func (c *saveAudienceCommand) Run(ctx context.Context, a *app) error {
	return a.withParts(ctx, func(p parts) error {
		dependents, err := p.reports.DependentsOfSaving(ctx, service.Audience(*c))
		if err != nil {
			return err
		}
		if err := p.service.SaveAudience(ctx, service.Audience(*c)); err != nil {
			return pointAt(url.Values{"query": {c.Query}}, err)
		}
		a.say(message.Sense("audience", "Saved %s.", query.Quote(c.Name)))
		a.note(dependents.Notes()...)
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

type renameAudienceCommand struct {
	Name string `arg:"" help:"The audience's name."`
	To   string `arg:"" help:"Its new name."`
}

func (c *renameAudienceCommand) Run(ctx context.Context, a *app) error {
	return a.renameDefinition(ctx, (*act.Acts).RenameAudience, c.Name, c.To)
}

type removeAudienceCommand struct {
	Name string `arg:"" help:"The audience's name."`
}

func (c *removeAudienceCommand) Run(ctx context.Context, a *app) error {
	return a.removeDefinition(ctx, (*act.Acts).DeleteAudience, c.Name, func(name string) message.Message {
		return message.Sense("audience", "Removed %s.", name)
	})
}
