package cli

import (
	"context"
	"net/url"

	"rollcall/locale"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/report"
)

const demoAuthor = "Rollcall"

// demoReport is a tile of one of the demo's dashboards.
type demoReport struct {
	title, description message.Message
	analysis, params   string
	wide               bool
	schedule           *report.Schedule
}

// demoDashboard has its tiles in order.
type demoDashboard struct {
	title, description message.Message
	tiles              []demoReport
}

// demoDashboards ask about the names that the sample data has in a language.
func demoDashboards(language *locale.Language) []demoDashboard {
	return []demoDashboard{
		{message.New("Morning report"), message.New("Yesterday's users and revenue, and how they have been going."), morningReports(language)},
		{message.New("Growth and habits"), message.New("Growth, retention and orders at a glance."), growthReports(language)},
	}
}

// growthReports ask only who did what.
func growthReports(language *locale.Language) []demoReport {
	event := func(name message.Message) string { return url.QueryEscape(query.Quote(language.Say(name))) }
	var (
		register = event(message.Sense("sample name", "register"))
		signin   = event(message.Sense("sample name", "signin"))
		read     = event(message.Sense("sample name", "read"))
		product  = event(message.Sense("sample name", "page:/product"))
		cart     = event(message.Sense("sample name", "page:/cart"))
		order    = event(message.Sense("sample name", "order"))
		channel  = url.QueryEscape(language.Say(message.Sense("sample name", "channel")))
		variant  = url.QueryEscape(language.Say(message.Sense("sample name", "variant")))
	)
	return []demoReport{{
		title: message.Sense("sample report", "Active users"), description: message.New("Everyone who signed in."),
		analysis: "overview", params: "q=" + signin + "&from=today-29d", wide: true, schedule: &report.Schedule{Every: period.Daily, At: "09:00"},
	}, {
		title: message.New("New users who come back"), description: message.New("Sign-ins by the day since registering."),
		analysis: "retention", params: "start=" + register + "&return=" + signin + "&periods=14&from=today-29d",
	}, {
		title: message.New("From product to order"), description: message.New("Shoppers of the last 30 days."),
		analysis: "funnel", params: "step=" + product + "&step=" + cart + "&step=" + order + "&window=7&from=today-29d",
	}, {
		title: message.New("Sign-ins by channel"), description: message.New("One channel had a bad day yesterday."),
		analysis: "trend", params: "q=" + signin + "&by=" + channel + "&from=today-13d", wide: true,
	}, {
		title: message.New("Where new users come from"), description: message.New("Registrations of the last 30 days."),
		analysis: "breakdown", params: "q=" + register + "&by=" + channel + "&from=today-29d",
	}, {
		title: message.New("Reading habit"), description: message.New("How often readers read in a month."),
		analysis: "stickiness", params: "q=" + read + "&from=today-29d",
	}, {
		title: message.New("Is retention changing?"), description: message.New("Day 1, 7 and 30, by the date of registering."),
		analysis: "retention", params: "start=" + register + "&return=" + signin + "&show=lines", wide: true,
	}, {
		title: message.New("What brings new users back"), description: message.New("What they did in their first week, and who signed in on day 7."),
		analysis: "drivers", params: "start=" + register + "&return=" + signin,
	}, {
		title: message.New("Does variant B sell more?"), description: message.New("The share of each variant who ordered in the last 30 days."),
		analysis: "experiment", params: "by=" + variant + "&goal=" + order + "&from=today-29d",
	}}
}

// saveDemoReports gives the sample data some formulas and reports, and dashboards of them.
func saveDemoReports(ctx context.Context, svc *service.Service, reports *report.Reports, language *locale.Language) error {
	for _, formula := range demoFormulas(language) {
		if err := svc.SaveFormula(ctx, formula); err != nil {
			return message.Errorf("saving the sample formula %q: %w", formula.Name, err)
		}
	}
	heading := func(title, description message.Message) report.Heading {
		return report.Heading{Title: language.Say(title), Description: language.Say(description)}
	}
	for _, d := range demoDashboards(language) {
		layout := report.Layout{Heading: heading(d.title, d.description)}
		for _, r := range d.tiles {
			saved, err := reports.Create(ctx, demoAuthor, report.Definition{
				Heading: heading(r.title, r.description), Analysis: r.analysis, Params: r.params, Schedule: r.schedule,
			})
			if err != nil {
				return message.Errorf("saving the sample report %q: %w", r.title, err)
			}
			layout.Tiles = append(layout.Tiles, report.Tile{Report: saved.ID, Wide: r.wide})
		}
		if _, err := reports.CreateDashboard(ctx, demoAuthor, layout); err != nil {
			return err
		}
	}
	return nil
}
