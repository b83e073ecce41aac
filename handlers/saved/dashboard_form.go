package saved

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service/report"
	analysisview "rollcall/views/analysis"
	"rollcall/views/paths"
	view "rollcall/views/saved"
)

// EditDashboard shows the form of the dashboard that the path names, or of a new one. A report that the URL names
// is added as a tile.
func (h *Handlers) EditDashboard(c echo.Context) error {
	page, err := h.dashboardForm(c)
	if err != nil {
		return err
	}
	if page.Saved != nil {
		page.Typed = view.TypedDashboard{Layout: page.Saved.Layout, Version: page.Saved.Version}
	}
	page.Typed.Another = c.QueryParam(analysisview.ReportParam)
	page.Arrange()
	return pages.Render(c, http.StatusOK, view.EditDashboard(page))
}

// SaveDashboard saves the form. If a button that arranges the tiles was pressed, it only draws the form again.
func (h *Handlers) SaveDashboard(c echo.Context) error {
	page, err := h.dashboardForm(c)
	if err != nil {
		return err
	}
	if err := pages.BindForm(c, &page.Typed); err != nil {
		return err
	}
	if page.Arrange(); page.Typed.Arranging() {
		return pages.Render(c, http.StatusOK, view.EditDashboard(page))
	}
	var saved report.Dashboard
	if ctx := c.Request().Context(); page.Saved == nil {
		saved, err = h.Reports.CreateDashboard(ctx, handlers.Actor(c).String(), page.Typed.Layout)
	} else {
		saved, err = h.Reports.UpdateDashboard(ctx, handlers.Actor(c).String(), page.Saved.ID, page.Typed.Version, page.Typed.Layout)
	}
	if err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.EditDashboard(page))
	}
	return h.RedirectWithNotice(c, paths.Dashboard(saved.ID), nil, "Saved.")
}

func (h *Handlers) dashboardForm(c echo.Context) (page *view.DashboardForm, err error) {
	page = new(view.DashboardForm)
	if id := c.Param("id"); id == "" {
		page.Frame, err = h.Frame(c)
	} else {
		page.Saved = new(report.Dashboard)
		page.Frame, *page.Saved, err = h.loadDashboard(c, id)
	}
	if err == nil {
		page.Reports, err = h.Reports.Search(c.Request().Context(), "")
	}
	return page, err
}
