package saved

import (
	"maps"
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service/message"
	"rollcall/service/report"
	analysisview "rollcall/views/analysis"
	"rollcall/views/paths"
	view "rollcall/views/saved"
	"rollcall/views/ui"
)

// longestDraft is the most bytes of a form that go into an address. Proxies commonly refuse twice as many.
const longestDraft = 4000

// EditDashboard shows the form of the dashboard that the path names, or of a new one. The URL may hold a draft
// with the button that was pressed on it, or else name a report to add as a tile.
func (h *Handlers) EditDashboard(c echo.Context) error {
	page, err := h.dashboardForm(c)
	if err != nil {
		return err
	}
	if err := pages.BindQuery(c, &page.Typed); err != nil {
		return err
	}
	if !page.Typed.Arranging() {
		page.Typed = view.TypedDashboard{Another: c.QueryParam(analysisview.ReportParam)}
		if page.Saved != nil {
			page.Typed.Layout, page.Typed.Version = page.Saved.Layout, page.Saved.Version
		}
	}
	if err := h.arrange(c, page); err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.EditDashboard(page))
}

// SaveDashboard saves the form. A button that arranges the tiles only leads to the form again, at an address that
// holds the draft, so that Back undoes a move.
func (h *Handlers) SaveDashboard(c echo.Context) error {
	ctx := c.Request().Context()
	page, err := h.dashboardForm(c)
	if err != nil {
		return err
	}
	if err := pages.BindForm(c, &page.Typed); err != nil {
		return err
	}
	draft := maps.Clone(c.Request().PostForm)
	if draft.Del(ui.FormKeyParam); page.Typed.Arranging() && len(draft.Encode()) <= longestDraft {
		return c.Redirect(http.StatusSeeOther, h.Links.To(page.Path(), draft))
	}
	if err := h.arrange(c, page); err != nil {
		return err
	}
	if page.Typed.Arranging() {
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
	return h.RedirectWithNotice(c, paths.Dashboard(saved.ID), nil, message.New("Saved."))
}

// arrange finds the reports to offer, and does what the form's button asks.
func (h *Handlers) arrange(c echo.Context, page *view.DashboardForm) (err error) {
	if page.Typed.Words != "" {
		page.Found, err = h.Reports.Search(c.Request().Context(), page.Typed.Words)
	}
	page.Arrange()
	return err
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
