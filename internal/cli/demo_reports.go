package cli

import (
	"context"
	"fmt"

	"rollcall/service/period"
	"rollcall/service/report"
)

const demoAuthor = "Rollcall"

// demoReports are the tiles of the demo's dashboard, in order.
var demoReports = []struct {
	title, description, analysis, params string
	wide                                 bool
	schedule                             *report.Schedule
}{
	{"Active users", "Everyone who signed in.", "overview", "q=signin&from=today-29d", true, &report.Schedule{Every: period.Daily, At: "09:00"}},
	{"New users who come back", "Sign-ins by the day since registering.", "retention", "start=register&return=signin&periods=14&from=today-29d", false, nil},
	{"From product to order", "Shoppers of the last 30 days.", "funnel", "step=page:/product&step=page:/cart&step=order&window=7&from=today-29d", false, nil},
	{"Sign-ins by channel", "One channel had a bad day yesterday.", "trend", "q=signin&by=channel&from=today-13d", true, nil},
	{"Where new users come from", "Registrations of the last 30 days.", "breakdown", "q=register&by=channel&from=today-29d", false, nil},
	{"Reading habit", "How often readers read in a month.", "stickiness", "q=read&from=today-29d", false, nil},
}

// saveDemoReports gives the sample data some reports, and a dashboard of them.
func saveDemoReports(ctx context.Context, reports *report.Reports) error {
	layout := report.Layout{Heading: report.Heading{Title: "Morning check", Description: "Growth, retention and orders at a glance."}}
	for _, r := range demoReports {
		saved, err := reports.Create(ctx, demoAuthor, report.Definition{
			Heading: report.Heading{Title: r.title, Description: r.description}, Analysis: r.analysis, Params: r.params, Schedule: r.schedule,
		})
		if err != nil {
			return fmt.Errorf("saving the sample report %q: %w", r.title, err)
		}
		layout.Tiles = append(layout.Tiles, report.Tile{Report: saved.ID, Wide: r.wide})
	}
	_, err := reports.CreateDashboard(ctx, demoAuthor, layout)
	return err
}
