package handlers

import (
	"context"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"rollcall/service/report"
	"rollcall/views"
	"rollcall/views/paths"
)

// EditDashboard shows the form of the dashboard that the path names, or of a new one, which may begin with a report.
func (p *Pages) EditDashboard(c echo.Context) error {
	page, err := p.dashboardForm(c)
	if err != nil {
		return err
	}
	if page.Saved != nil {
		page.Typed = views.TypedDashboard{Layout: page.Saved.Layout, Version: page.Saved.Version}
	}
	page.Typed.Another = c.QueryParam(views.ReportParam)
	page.Arrange()
	return render(c, http.StatusOK, views.EditDashboard(page))
}

// SaveDashboard saves the form, or redraws it if one of the buttons that arrange it was pressed.
func (p *Pages) SaveDashboard(c echo.Context) error {
	page, err := p.dashboardForm(c)
	if err != nil {
		return err
	}
	if err := bindForm(c, &page.Typed); err != nil {
		return err
	}
	if page.Arrange(); page.Typed.Arranging() {
		return render(c, http.StatusOK, views.EditDashboard(page))
	}
	var saved report.Dashboard
	if ctx := c.Request().Context(); page.Saved == nil {
		saved, err = p.Reports.CreateDashboard(ctx, Actor(c).String(), page.Typed.Layout)
	} else {
		saved, err = p.Reports.UpdateDashboard(ctx, Actor(c).String(), page.Saved.ID, page.Typed.Version, page.Typed.Layout)
	}
	if err != nil {
		return redraw(c, &page.Problem, err, views.EditDashboard(page))
	}
	return p.done(c, paths.Dashboard(saved.ID), nil, "Saved.")
}

func (p *Pages) dashboardForm(c echo.Context) (page *views.DashboardForm, err error) {
	page = new(views.DashboardForm)
	if id := c.Param("id"); id == "" {
		page.Frame, err = p.frame(c)
	} else {
		page.Saved = new(report.Dashboard)
		page.Frame, *page.Saved, err = p.aboutDashboard(c, id)
	}
	if err == nil {
		page.Reports, err = p.Reports.Search(c.Request().Context(), "")
	}
	return page, err
}

// ChoosePlace asks which dashboard a report is to join.
func (p *Pages) ChoosePlace(c echo.Context) error {
	page, err := p.placePage(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.PlaceReport(page))
}

// PlaceReport puts a report last on a dashboard.
func (p *Pages) PlaceReport(c echo.Context) error {
	page, err := p.placePage(c)
	if err != nil {
		return err
	}
	var choice struct {
		Dashboard string `form:"dashboard"`
	}
	if err := bindForm(c, &choice); err != nil {
		return err
	}
	page.Chosen = choice.Dashboard
	if err := p.place(c.Request().Context(), page.Report.ID, page.Chosen); err != nil {
		return redraw(c, &page.Problem, err, views.PlaceReport(page))
	}
	return p.done(c, paths.Dashboard(page.Chosen), nil, page.Report.Title+" is on this dashboard.")
}

func (p *Pages) place(ctx context.Context, id, dashboard string) error {
	saved, _, err := p.Reports.Dashboard(ctx, dashboard)
	if err != nil || slices.ContainsFunc(saved.Tiles, func(tile report.Tile) bool { return tile.Report == id }) {
		return err
	}
	saved.Tiles = append(saved.Tiles, report.Tile{Report: id})
	_, err = p.Reports.UpdateDashboard(ctx, ActorOf(ctx).String(), saved.ID, saved.Version, saved.Layout)
	return err
}

func (p *Pages) placePage(c echo.Context) (page *views.PlacePage, err error) {
	page = new(views.PlacePage)
	if page.Frame, page.Report, err = p.aboutReport(c); err == nil {
		page.Dashboards, err = p.Reports.Dashboards(c.Request().Context())
	}
	return page, err
}
