package saved

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/internal/starter"
	"rollcall/service/account"
	"rollcall/service/message"
	"rollcall/service/report"
	"rollcall/views/layout"
	"rollcall/views/paths"
	view "rollcall/views/saved"
)

// Dashboards lists the dashboards.
func (h *Handlers) Dashboards(c echo.Context) error {
	frame, err := h.Frame(c)
	if err != nil {
		return err
	}
	dashboards, err := h.Reports.Dashboards(c.Request().Context())
	if err != nil {
		return err
	}
	home, err := h.Reports.HomePage(c.Request().Context())
	if err != nil {
		return err
	}
	links, err := h.Reports.Links(c.Request().Context(), report.Subject{})
	if err != nil {
		return err
	}
	if frame.Offer, err = h.Offer(c); err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.Dashboards(frame, dashboards, home, links))
}

// MakeStarter makes a dashboard from what the store holds, unless it has been made, and leads to it.
func (h *Handlers) MakeStarter(c echo.Context) error {
	dashboard, err := h.Acts.MakeStarterDashboard(c.Request().Context(), handlers.Actor(c), handlers.Language(c))
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, h.Links.To(paths.Dashboard(dashboard.ID), nil))
}

// Dashboard answers every report of a dashboard.
func (h *Handlers) Dashboard(c echo.Context) error {
	home, err := h.Reports.HomePage(c.Request().Context())
	if err != nil {
		return err
	}
	return h.showDashboard(c, c.Param("id"), home == c.Param("id"))
}

func (h *Handlers) showDashboard(c echo.Context, id string, home bool) (err error) {
	page := view.DashboardPage{Home: home}
	if page.Frame, page.Dashboard, err = h.loadDashboard(c, id); err != nil {
		return err
	}
	if page.Showing, err = h.Reports.Show(c.Request().Context(), view.DashboardSubject(id)); err != nil {
		return err
	}
	if page.Exposure, err = h.Reports.Exposure(c.Request().Context(), view.DashboardSubject(id)); err != nil {
		return err
	}
	if starter.Made(id) && page.May(account.Edit) && !page.Exposure.Linked {
		subscriptions, err := h.countSubscriptions(c, view.DashboardSubject(id))
		if err != nil {
			return err
		}
		page.Unused, page.Fixed = subscriptions == 0 && !home, starter.Fixed(id)
	}
	for _, tile := range page.Showing.Tiles {
		pages.NoteFreshness(c, &page.Frame, tile.Answer.Result)
	}
	return pages.Render(c, http.StatusOK, view.Dashboard(&page))
}

// ConfirmDeleteDashboard asks before a dashboard is deleted.
func (h *Handlers) ConfirmDeleteDashboard(c echo.Context) error {
	frame, saved, err := h.loadDashboard(c, c.Param("id"))
	if err != nil {
		return err
	}
	exposure, err := h.Reports.Exposure(c.Request().Context(), view.DashboardSubject(saved.ID))
	if err != nil {
		return err
	}
	subscriptions, err := h.countSubscriptions(c, view.DashboardSubject(saved.ID))
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.DeleteDashboard(frame, saved, exposure, subscriptions))
}

// DeleteDashboard deletes a dashboard.
func (h *Handlers) DeleteDashboard(c echo.Context) error {
	title, err := h.Acts.DeleteDashboard(c.Request().Context(), handlers.Actor(c), c.Param("id"))
	if err != nil {
		return err
	}
	return h.RedirectWithNotice(c, paths.Dashboards, nil, message.Sense("a title", "Deleted %s.", title))
}

// loadDashboard loads a dashboard, and the frame of a page about it.
func (h *Handlers) loadDashboard(c echo.Context, id string) (frame layout.Frame, saved report.Dashboard, err error) {
	if saved, _, err = h.Reports.Dashboard(c.Request().Context(), id); err == nil {
		frame, err = h.Frame(c)
	}
	return frame, saved, err
}
