package api

import (
	"context"

	"rollcall/handlers"
	"rollcall/service/report"
)

type dashboardList struct {
	Dashboards []report.Dashboard `json:"dashboards"`
	// Home is the id of the dashboard that is the home page.
	Home string `json:"home,omitempty"`
}

func (a *API) dashboards(ctx context.Context, _ struct{}) (dashboardList, error) {
	all, err := a.Reports.Dashboards(ctx)
	if err != nil {
		return dashboardList{}, err
	}
	home, err := a.Reports.HomePage(ctx)
	return dashboardList{append([]report.Dashboard{}, all...), home}, err
}

// answeredDashboard is a dashboard with an answer for each tile, in the order of the tiles.
type answeredDashboard struct {
	report.Dashboard
	Answers []answeredReport `json:"answers"`
}

func (a *API) dashboard(ctx context.Context, saved savedID) (answeredDashboard, error) {
	dashboard, reports, err := a.Reports.Dashboard(ctx, saved.ID)
	answers := make([]answeredReport, len(reports))
	for i, r := range reports {
		answers[i] = withAnswer(a.Reports.Answer(ctx, r))
	}
	return answeredDashboard{dashboard, answers}, err
}

// dashboardLayout is a report.Layout that needs only its title.
type dashboardLayout struct {
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	Tiles       []struct {
		Report string `json:"report"`
		Wide   bool   `json:"wide,omitempty"`
	} `json:"tiles,omitempty"`
}

func (d dashboardLayout) layout() report.Layout {
	layout := report.Layout{Heading: report.Heading{Title: d.Title, Description: d.Description}}
	for _, tile := range d.Tiles {
		layout.Tiles = append(layout.Tiles, report.Tile(tile))
	}
	return layout
}

func (a *API) createDashboard(ctx context.Context, d dashboardLayout) (report.Dashboard, error) {
	return a.Reports.CreateDashboard(ctx, handlers.ActorOf(ctx).String(), d.layout())
}

type dashboardUpdate struct {
	replacement
	dashboardLayout
}

// updatedDashboard is a dashboard as it was saved, with a note if a live link shows the change.
type updatedDashboard struct {
	report.Dashboard
	Notes []string `json:"notes,omitempty"`
}

func (a *API) updateDashboard(ctx context.Context, u dashboardUpdate) (updated updatedDashboard, err error) {
	if err := u.check(); err != nil {
		return updated, err
	}
	if updated.Notes, err = a.publicNotes(ctx, report.Subject{Kind: report.DashboardKind, ID: u.ID}); err == nil {
		updated.Dashboard, err = a.Reports.UpdateDashboard(ctx, handlers.ActorOf(ctx).String(), u.ID, u.Version, u.layout())
	}
	return updated, err
}

func (a *API) deleteDashboard(ctx context.Context, saved savedID) error {
	_, err := a.Acts.DeleteDashboard(ctx, handlers.ActorOf(ctx), saved.ID)
	return err
}
