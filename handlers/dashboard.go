package handlers

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/service/account"
	"rollcall/service/report"
	"rollcall/views"
	"rollcall/views/paths"
)

// Home shows the dashboard that is the home page. Without one, or with any parameter, it is the overview.
func (p *Pages) Home(c echo.Context) error {
	if c.QueryString() == "" {
		if id, err := p.Reports.HomePage(c.Request().Context()); err != nil {
			return err
		} else if id != "" {
			return p.showDashboard(c, id, true)
		}
	}
	return Typed(p.Overview)(c)
}

// Dashboards lists the dashboards.
func (p *Pages) Dashboards(c echo.Context) error {
	frame, err := p.frame(c)
	if err != nil {
		return err
	}
	dashboards, err := p.Reports.Dashboards(c.Request().Context())
	if err != nil {
		return err
	}
	home, err := p.Reports.HomePage(c.Request().Context())
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.Dashboards(frame, dashboards, home))
}

// Dashboard answers every report of a dashboard.
func (p *Pages) Dashboard(c echo.Context) error {
	home, err := p.Reports.HomePage(c.Request().Context())
	if err != nil {
		return err
	}
	return p.showDashboard(c, c.Param("id"), home == c.Param("id"))
}

func (p *Pages) showDashboard(c echo.Context, id string, home bool) (err error) {
	page := views.DashboardPage{Home: home}
	if page.Frame, page.Dashboard, err = p.aboutDashboard(c, id); err != nil {
		return err
	}
	if page.Showing, err = p.Reports.Show(c.Request().Context(), report.Subject{Kind: report.DashboardKind, ID: id}); err != nil {
		return err
	}
	for _, tile := range page.Showing.Tiles {
		noteFreshness(c, &page.Frame, tile.Answer.Result)
	}
	return render(c, http.StatusOK, views.Dashboard(&page))
}

// ChooseHome makes a dashboard the home page, or gives that back to the overview.
func (p *Pages) ChooseHome(c echo.Context) error {
	var choice struct {
		Home bool `form:"home"`
	}
	if err := bindForm(c, &choice); err != nil {
		return err
	}
	ctx, id := c.Request().Context(), c.Param("id")
	home, err := p.Reports.HomePage(ctx)
	notice := "This is no longer the home page."
	if err == nil && choice.Home {
		notice, err = "This is now everyone’s home page.", p.Reports.SetHomePage(ctx, id)
	} else if err == nil && home == id { // a stale page must not undo the choice of another dashboard
		err = p.Reports.SetHomePage(ctx, "")
	}
	if err != nil {
		return err
	}
	return p.done(c, paths.Dashboard(id), nil, notice)
}

// ConfirmDeleteDashboard asks before a dashboard is deleted.
func (p *Pages) ConfirmDeleteDashboard(c echo.Context) error {
	frame, saved, err := p.aboutDashboard(c, c.Param("id"))
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.DeleteDashboard(frame, saved))
}

// DeleteDashboard deletes a dashboard.
func (p *Pages) DeleteDashboard(c echo.Context) error {
	title, err := RemoveDashboard(c.Request().Context(), p.Reports, p.Accounts, c.Param("id"))
	if err != nil {
		return err
	}
	return p.done(c, paths.Dashboards, nil, "Deleted "+title+".")
}

// RemoveDashboard deletes a dashboard and logs that.
func RemoveDashboard(ctx context.Context, reports *report.Reports, accounts *account.Accounts, id string) (title string, err error) {
	saved, _, err := reports.Dashboard(ctx, id)
	if err != nil {
		return "", err
	}
	if err := reports.DeleteDashboard(ctx, id); err != nil {
		return "", err
	}
	return saved.Title, Log(ctx, accounts, account.Deleted, "the dashboard "+saved.Title)
}

// aboutDashboard begins a page about a dashboard.
func (p *Pages) aboutDashboard(c echo.Context, id string) (frame views.Frame, saved report.Dashboard, err error) {
	if saved, _, err = p.Reports.Dashboard(c.Request().Context(), id); err == nil {
		frame, err = p.frame(c)
	}
	return frame, saved, err
}
