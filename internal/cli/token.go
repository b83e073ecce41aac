package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"rollcall/service/account"
	"rollcall/service/act"
	"rollcall/service/message"
	"rollcall/service/table"
)

type tokenCommands struct {
	Add    addTokenCommand    `cmd:"" blames-flags:"" help:"Make an API token and print it, this once." example:"token add shop --role recorder"`
	List   listTokensCommand  `cmd:"" help:"List the API tokens." example:"token list"`
	Remove removeTokenCommand `cmd:"" help:"Remove an API token." example:"token remove shop"`
}

type addTokenCommand struct {
	Name   string       `arg:"" help:"What will use it."`
	Role   account.Role `required:"" enum:"collector,recorder,viewer,editor,admin" placeholder:"ROLE" help:"What it may do: collector, recorder, viewer, editor or admin. A collector is for a web page or an app, where anyone can read it."`
	Allow  []string     `sep:"none" placeholder:"NAME" help:"An event or a dimension that a collector may write. Repeat it for more."`
	NewIDs int          `name:"new-ids" placeholder:"N" help:"How many new ids a collector may bring in a day. Default: 100,000."`
	Rate   int          `placeholder:"N" help:"How many messages a second each server takes from a collector. Default: 1,000."`
}

func (c *addTokenCommand) Run(ctx context.Context, a *app) error {
	return a.withParts(ctx, func(p parts) error {
		token, err := p.acts.AddTokenWith(ctx, account.CommandLine, c.Name, c.Role, account.Allowance{Names: c.Allow, NewIDs: c.NewIDs, Rate: c.Rate})
		if err == nil {
			_, err = fmt.Fprintln(a.stdout, token)
		}
		return err
	})
}

type listTokensCommand struct{}

type tokenList struct {
	Tokens []account.Token `json:"tokens"`
}

func (l tokenList) Table() table.Table {
	t := table.Headed("name", "role", "created")
	for _, token := range l.Tokens {
		t.Add(table.Text(token.Name), table.Words(token.RoleWords()), table.Text(token.Created.Format(time.RFC3339)))
	}
	return t
}

func (listTokensCommand) Run(ctx context.Context, a *app) error {
	return a.withAccounts(ctx, func(accounts *account.Accounts) error {
		tokens, err := accounts.Tokens(ctx)
		if err != nil {
			return err
		}
		return a.print(tokenList{tokens}, nil)
	})
}

type removeTokenCommand struct {
	Name string `arg:"" help:"The token's name."`
}

func (c *removeTokenCommand) Run(ctx context.Context, a *app) error {
	name := strings.TrimSpace(c.Name)
	return a.changeAccounts(ctx, message.New("Removed the token %q.", name), func(acts *act.Acts) error {
		return acts.RemoveToken(ctx, account.CommandLine, name)
	})
}
