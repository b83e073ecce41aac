package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"time"

	"rollcall/service/account"
	"rollcall/service/act"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/table"
	"rollcall/views/paths"
)

type accountCommands struct {
	Add      addAccountCommand    `cmd:"" help:"Let someone log in." example:"account add ann --role editor\naccount add bo --role viewer --password-stdin"`
	List     listAccountsCommand  `cmd:"" help:"List who can log in." example:"account list"`
	Password passwordCommand      `cmd:"" help:"Set someone's password, which logs them out." example:"account password ann"`
	Role     roleCommand          `cmd:"" help:"Give someone another role." example:"account role ann admin"`
	Link     loginLinkCommand     `cmd:"" help:"Print a link that logs a local account in, once and within ten minutes." example:"account link ann --base-url https://example.com/rollcall"`
	Logout   logoutCommand        `cmd:"" help:"End someone's sessions." example:"account logout ann"`
	Remove   removeAccountCommand `cmd:"" help:"Remove someone, which logs them out." example:"account remove ann"`
}

func (a *app) withAccounts(ctx context.Context, use func(*account.Accounts) error) error {
	return a.withParts(ctx, func(p parts) error { return use(p.accounts) })
}

// changeAccounts makes a change to people or tokens, and says done if it worked.
func (a *app) changeAccounts(ctx context.Context, done message.Message, change func(*act.Acts) error) error {
	err := a.withParts(ctx, func(p parts) error { return change(p.acts) })
	if err == nil {
		a.say(done)
	}
	return err
}

type addAccountCommand struct {
	Name       string       `arg:"" help:"What they log in as."`
	Role       account.Role `required:"" enum:"viewer,editor,admin" placeholder:"viewer|editor|admin" help:"What they may do."`
	Password   passwordFlag `embed:""`
	NoPassword bool         `help:"Give them no password, so that only a proxy or a login link lets them in."`
}

func (c *addAccountCommand) Run(ctx context.Context, a *app) error {
	added := message.Sense("person", "Added %q.", c.Name)
	if c.NoPassword {
		if c.Password.PasswordStdin {
			return fault.New(fault.InvalidInput, "give --no-password or --password-stdin, not both")
		}
		return a.changeAccounts(ctx, added, func(acts *act.Acts) error {
			return acts.AddPersonWithoutPassword(ctx, account.CommandLine, c.Name, c.Role)
		})
	}
	password, err := c.Password.read(ctx, a)
	if err != nil {
		return err
	}
	return a.changeAccounts(ctx, added, func(acts *act.Acts) error {
		return acts.AddPerson(ctx, account.CommandLine, c.Name, c.Role, password)
	})
}

type listAccountsCommand struct{}

type peopleList struct {
	People []account.Person `json:"accounts"`
}

func (l peopleList) Table() table.Table {
	t := table.Headed("name", "role", "created")
	if slices.ContainsFunc(l.People, func(p account.Person) bool { return p.Issuer != "" }) {
		t.AddColumns("signed_on_by")
	}
	for _, p := range l.People {
		row := []table.Cell{table.Text(p.Name), table.Words(p.Role.Noun()), table.Text(p.Created.Format(time.RFC3339)), table.Text(p.Issuer)}
		t.Add(row[:len(t.Columns)]...)
	}
	return t
}

func (listAccountsCommand) Run(ctx context.Context, a *app) error {
	return a.withAccounts(ctx, func(accounts *account.Accounts) error {
		people, err := accounts.People(ctx)
		if err != nil {
			return err
		}
		return a.print(peopleList{people}, nil)
	})
}

type passwordCommand struct {
	Name     string       `arg:"" help:"Whose password."`
	Password passwordFlag `embed:""`
}

func (c *passwordCommand) Run(ctx context.Context, a *app) error {
	password, err := c.Password.read(ctx, a)
	if err != nil {
		return err
	}
	return a.changeAccounts(ctx, message.New("Changed the password of %q.", c.Name), func(acts *act.Acts) error {
		return acts.SetPassword(ctx, account.CommandLine, c.Name, password)
	})
}

type roleCommand struct {
	Name string       `arg:"" help:"Whose role."`
	Role account.Role `arg:"" help:"viewer, editor or admin."`
}

func (c *roleCommand) Run(ctx context.Context, a *app) error {
	return a.changeAccounts(ctx, message.New("Changed the role of %q.", c.Name), func(acts *act.Acts) error {
		return acts.SetRole(ctx, account.CommandLine, c.Name, c.Role)
	})
}

type loginLinkCommand struct {
	Name    string  `arg:"" help:"Whom it logs in."`
	BaseURL baseURL `name:"base-url" env:"ROLLCALL_BASE_URL" placeholder:"URL" help:"The address that people open. Default: http://127.0.0.1:8080."`
}

func (c *loginLinkCommand) Run(ctx context.Context, a *app) error {
	site := cmp.Or((*url.URL)(&c.BaseURL).String(), "http://"+defaultAddress)
	return a.withParts(ctx, func(p parts) error {
		token, err := p.acts.LinkToken(ctx, account.CommandLine, c.Name)
		if err == nil {
			_, err = fmt.Fprintln(a.stdout, site+paths.LoginLink+"?token="+url.QueryEscape(token))
		}
		return err
	})
}

type logoutCommand struct {
	Name string `arg:"" help:"Whose sessions."`
}

func (c *logoutCommand) Run(ctx context.Context, a *app) error {
	return a.changeAccounts(ctx, message.New("Ended the sessions of %q.", c.Name), func(acts *act.Acts) error {
		return acts.EndSessions(ctx, account.CommandLine, c.Name)
	})
}

type removeAccountCommand struct {
	Name string `arg:"" help:"Whom to remove."`
}

func (c *removeAccountCommand) Run(ctx context.Context, a *app) error {
	return a.changeAccounts(ctx, message.Sense("person", "Removed %q.", c.Name), func(acts *act.Acts) error {
		return acts.RemovePerson(ctx, account.CommandLine, c.Name)
	})
}
