package cli

import (
	"context"

	"rollcall/service/account"
	"rollcall/service/intake"
	"rollcall/service/message"
	"rollcall/service/table"
)

type asideCommands struct {
	List  listAsideCommand  `cmd:"" default:"1" help:"List the newest rows of each feed and token that could not be taken." example:"set-aside list"`
	Clear clearAsideCommand `cmd:"" help:"Remove the rows that a feed or a token has had set aside." example:"set-aside clear feed orders\nset-aside clear token shop"`
}

type listAsideCommand struct{}

func (listAsideCommand) Run(ctx context.Context, a *app) error {
	return a.withParts(ctx, func(p parts) error {
		lists, err := p.intake.Aside(ctx)
		if err != nil {
			return err
		}
		legend, err := p.legend(ctx)
		if err != nil {
			return err
		}
		return a.print(asideList{lists, legend}, nil)
	})
}

type asideList struct {
	Sources []intake.Aside `json:"sources"`
	legend  legend
}

func (l asideList) Table() table.Table {
	t := table.Headed("origin", "time", "place", "reason", "text")
	for _, list := range l.Sources {
		for _, row := range list.Rows {
			t.Add(table.Words(list.Source.Words()), l.legend.time(row.At), table.Words(row.MessageOf(row.Where)), table.Words(row.MessageOf(row.Reason)), table.Text(row.Text))
		}
	}
	return t
}

type clearAsideCommand struct {
	Kind intake.OriginKind `arg:"" enum:"feed,token,command" help:"feed, token or command."`
	Name string            `arg:"" help:"Its name, as the list gives it."`
}

func (c *clearAsideCommand) Run(ctx context.Context, a *app) error {
	return a.withParts(ctx, func(p parts) error {
		source := intake.Origin{Kind: c.Kind, Name: c.Name}
		count, err := p.acts.ClearAside(ctx, account.CommandLine, source)
		if err == nil {
			a.say(message.Plural(count, "Cleared %d row from %s.", "Cleared %d rows from %s.", source.Words()))
		}
		return err
	})
}
