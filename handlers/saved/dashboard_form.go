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
		page.Typed.Layout, page.Typed.Version = page.Saved.Layout, page.Saved.Version
	}
	page.Typed.Another = c.QueryParam(analysisview.ReportParam)
	page.Arrange()
	return pages.Render(c, http.StatusOK, view.EditDashboard(page))
}

// SaveDashboard saves the form. If a button that arranges the tiles was pressed, it only draws the form again.
func (h *Handlers) SaveDashboard(c echo.Context) error {
	ctx := c.Request().Context()
	page, err := h.dashboardForm(c)
	if err != nil {
		return err
	}
	if err := pages.BindForm(c, &page.Typed); err != nil {
		return err
	}
	if page.Typed.Words != "" {
		if page.Found, err = h.Reports.Search(ctx, page.Typed.Words); err != nil {
			return err
		}
	}
	if page.Arrange(); page.Typed.Arranging() {
		return pages.Render(c, http.StatusOK, view.EditDashboard(page))
	}
	var saved report.Dashboard
	if page.Saved == nil {
		saved, err = h.Reports.CreateDashboard(ctx, handlers.Actor(c).String(), page.Typed.Layout)
	} else {
		saved, err = h.Reports.UpdateDashboard(ctx, handlers.Actor(c).String(), page.Saved.ID, page.Typed.Seen(), page.Typed.Layout)
	}
	if err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.EditDashboard(page))
	}
	return h.RedirectWithNotice(c, paths.Dashboard(saved.ID), nil, "Saved.")
}

func (h *Handlers) dashboardForm(c echo.Context) (page *view.DashboardForm, err error) {
	ctx, id := c.Request().Context(), c.Param("id")
	if page = new(view.DashboardForm); id == "" {
		page.Frame, err = h.Frame(c)
	} else {
		page.Saved = new(report.Dashboard)
		page.Frame, *page.Saved, err = h.loadDashboard(c, id)
	}
	if err != nil {
		return nil, err
	}
	if page.Exposure, err = h.Reports.Exposure(ctx, view.DashboardSubject(id)); err != nil {
		return nil, err
	}
	page.Reports, err = h.Reports.Search(ctx, "")
	page.Found = page.Reports
	return page, err
}
