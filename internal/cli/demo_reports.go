package cli

import (
	"context"

	"rollcall/internal/starter"
	"rollcall/locale"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/report"
)

const demoAuthor = "Rollcall"

// morningExtras follow the starter dashboard's tiles, and show what the sample data has beyond them.
func morningExtras(n sampleNames) []starter.Tile {
	return []starter.Tile{{
		Title: message.New("DAU by version"), Description: message.New("A new version comes out every three weeks."), Analysis: "trend", Wide: true,
		Request: &service.TrendRequest{Queries: []string{n.signin}, Split: service.Split{By: query.PrintProperty(n.version)}, Scope: service.Scope{From: "today-30d", To: "yesterday"}},
	}, {
		Title: message.New("Lifetime value by channel"), Description: message.New("What a new user has spent, by the day since registering."), Analysis: "retention", Wide: true,
		Request: &service.RetentionRequest{Start: n.register, Metric: n.sum(), Periods: "14", Split: service.Split{By: n.channel}, Scope: service.Scope{From: "today-29d"}},
	}}
}

// growthTiles ask only who did what.
func growthTiles(n sampleNames) []starter.Tile {
	month := service.Scope{From: "today-29d"}
	return []starter.Tile{{
		Title: message.Sense("starter report", "Active users"), Description: message.New("Everyone who signed in."), Analysis: "overview", Wide: true,
		Request: &service.OverviewRequest{Query: n.signin, Scope: month}, Schedule: &report.Schedule{Every: period.Daily, At: "09:00"},
	}, {
		Title: message.New("Two weeks after registering"), Description: message.New("Sign-ins by the day since registering."), Analysis: "retention",
		Request: &service.RetentionRequest{Start: n.register, Return: n.signin, Periods: "14", Scope: month},
	}, {
		Title: message.New("From product to order"), Description: message.New("Shoppers of the last 30 days."), Analysis: "funnel",
		Request: &service.FunnelRequest{Steps: []string{n.product, n.cart, n.order}, Window: "7", Scope: month},
	}, {
		Title: message.New("Sign-ins by channel"), Description: message.New("One channel had a bad day yesterday."), Analysis: "trend", Wide: true,
		Request: &service.TrendRequest{Queries: []string{n.signin}, Split: service.Split{By: n.channel}, Scope: service.Scope{From: "today-13d"}},
	}, {
		Title: message.New("Where new users come from"), Description: message.New("Registrations of the last 30 days."), Analysis: "breakdown",
		Request: &service.BreakdownRequest{Query: n.register, By: []string{n.channel}, Scope: month},
	}, {
		Title: message.New("Reading habit"), Description: message.New("How often readers read in a month."), Analysis: "stickiness",
		Request: &service.StickinessRequest{Query: n.read, Scope: month},
	}, {
		Title: message.New("Is retention changing?"), Description: message.New("Day 1, 7 and 30, by the date of registering."), Analysis: "retention", Wide: true,
		Request: &service.RetentionRequest{Start: n.register, Return: n.signin, Show: string(service.LinesView)},
	}, {
		Title: message.New("What brings new users back"), Description: message.New("What they did in their first week, and who signed in on day 7."), Analysis: "drivers",
		Request: &service.DriversRequest{Start: n.register, Return: n.signin},
	}, {
		Title: message.New("Does variant B sell more?"), Description: message.New("The share of each variant who ordered in the last 30 days."), Analysis: "experiment",
		Request: &service.ExperimentRequest{By: n.variant, Goal: n.order, Scope: month},
	}}
}

// saveDemoReports gives the sample data some formulas and two dashboards, the first of which is the starter's.
func saveDemoReports(ctx context.Context, svc *service.Service, reports *report.Reports, language *locale.Language) error {
	n := sampleNamesIn(language)
	for _, formula := range demoFormulas(n, language) {
		if err := svc.SaveFormula(ctx, formula); err != nil {
			return message.Errorf("saving the sample formula %q: %w", formula.Name, err)
		}
	}
	save := func(heading report.Heading, tiles []starter.Tile) error {
		_, _, err := reports.CreateDashboardWith(ctx, demoAuthor, "", heading, starter.Worded(tiles, language))
		return err
	}
	plan, err := starter.Propose(ctx, svc)
	if plan == nil {
		return err
	}
	if err := save(plan.Heading(language, nil), append(plan.Tiles(), morningExtras(n)...)); err != nil {
		return err
	}
	growth := report.Heading{Title: language.Say(message.New("Growth and habits")), Description: language.Say(message.New("Growth, retention and orders at a glance."))}
	return save(growth, growthTiles(n))
}
