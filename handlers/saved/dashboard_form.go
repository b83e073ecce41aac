package saved

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service/fault"
	"rollcall/service/report"
	analysisview "rollcall/views/analysis"
	"rollcall/views/paths"
	view "rollcall/views/saved"
)

// EditDashboard shows the form of the dashboard that the path names, or of a new one. A report that the URL names
// is added as a tile.
func (h *Handlers) EditDashboard(c echo.Context) error {
	page := new(view.DashboardForm)
	if id := c.Param("id"); id != "" {
		saved, _, err := h.Reports.Dashboard(c.Request().Context(), id)
		if err != nil {
			return err
		}
		page.Saved, page.Typed.Layout, page.Typed.Version = &saved, saved.Layout, saved.Version
		page.Typed.Tiles = slices.Clone(saved.Tiles)
	}
	page.Typed.Another = c.QueryParam(analysisview.ReportParam)
	if err := h.arrange(c, page); err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.EditDashboard(page))
}

// SaveDashboard saves the form. If a button that arranges the tiles was pressed, it only draws the form again.
func (h *Handlers) SaveDashboard(c echo.Context) error {
	ctx, id, page := c.Request().Context(), c.Param("id"), new(view.DashboardForm)
	if err := pages.BindForm(c, &page.Typed); err != nil {
		return err
	}
	var (
		saved   report.Dashboard
		mistake error
	)
	if id != "" {
		if stored, _, err := h.Reports.Dashboard(ctx, id); err == nil {
			page.Saved = &stored
		} else if fault.From(err).Code == fault.NotFound {
			mistake = fault.New(fault.NotFound, "This dashboard has been deleted since you opened it. Saving makes a new one.")
		} else {
			return err
		}
	}
	if err := h.arrange(c, page); err != nil {
		return err
	}
	switch editor := handlers.Actor(c).String(); {
	case mistake != nil:
	case page.Typed.Arranging():
		return pages.Render(c, http.StatusOK, view.EditDashboard(page))
	case id == "":
		saved, mistake = h.Reports.CreateDashboard(ctx, editor, page.Typed.Layout)
	default:
		saved, mistake = h.Reports.UpdateDashboard(ctx, editor, id, page.Typed.Seen(), page.Typed.Layout)
	}
	if mistake != nil {
		return pages.RenderMistake(c, &page.Problem, mistake, view.EditDashboard(page))
	}
	return h.RedirectWithNotice(c, paths.Dashboard(saved.ID), nil, "Saved.")
}

// arrange loads what the form shows beside its fields, and does what its button asks.
func (h *Handlers) arrange(c echo.Context, page *view.DashboardForm) (err error) {
	ctx := c.Request().Context()
	if page.Frame, err = h.Frame(c); err != nil {
		return err
	}
	if page.Exposure, err = h.Reports.Exposure(ctx, view.DashboardSubject(c.Param("id"))); err != nil {
		return err
	}
	if page.Reports, err = h.Reports.Search(ctx, ""); err != nil {
		return err
	}
	if page.Found = page.Reports; page.Typed.Words != "" {
		page.Found, err = h.Reports.Search(ctx, page.Typed.Words)
	}
	page.Arrange()
	return err
}
