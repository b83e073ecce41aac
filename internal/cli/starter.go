package cli

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"rollcall/service/account"
	"rollcall/service/message"
	"rollcall/service/report"
	"rollcall/service/table"
	"rollcall/views/paths"
)

type starterCommand struct {
	Share   bool    `help:"Print a live link that opens it with no login."`
	BaseURL baseURL `name:"base-url" env:"ROLLCALL_BASE_URL" placeholder:"URL" help:"The address at which people reach serve. Default: http://127.0.0.1:8080."`
}

type starterDashboard struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url"`
}

func (d starterDashboard) Table() table.Table {
	t := table.Headed("title", "url")
	t.Add(table.Text(d.Title), table.Text(d.URL))
	return t
}

func (c *starterCommand) Run(ctx context.Context, a *app) error {
	return a.withParts(ctx, func(p parts) error {
		dashboard, err := p.acts.MakeStarterDashboard(ctx, account.CommandLine, a.language)
		if err != nil {
			return err
		}
		path := paths.Dashboard(dashboard.ID)
		if c.Share {
			link, err := p.openLink(ctx, report.Subject{Kind: report.DashboardKind, ID: dashboard.ID})
			if err != nil {
				return err
			}
			path = paths.SharedLink(link.Token)
		}
		site := cmp.Or((*url.URL)(&c.BaseURL).String(), "http://"+defaultAddress)
		return a.print(starterDashboard{dashboard.ID, dashboard.Title, site + path},
			[]message.Message{message.New("It opens while serve runs, with the same --redis, --data-dir and --source.")})
	})
}

// openLink finds a live link with no password and no end, or makes one.
func (p parts) openLink(ctx context.Context, subject report.Subject) (report.Link, error) {
	links, err := p.reports.Links(ctx, subject)
	if err != nil {
		return report.Link{}, err
	}
	if at := slices.IndexFunc(links, func(l report.Link) bool { return !l.Frozen && !l.Protected && !l.Annotations && l.Expires == nil }); at >= 0 {
		return links[at], nil
	}
	return p.acts.Share(ctx, account.CommandLine, subject, report.Sharing{})
}
