package saved

import (
	"context"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service/message"
	"rollcall/service/report"
	"rollcall/views/paths"
	view "rollcall/views/saved"
)

// ChoosePlace asks which dashboard a report is to join.
func (h *Handlers) ChoosePlace(c echo.Context) error {
	page, err := h.placePage(c)
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.PlaceReport(page))
}

// PlaceReport puts a report last on a dashboard.
func (h *Handlers) PlaceReport(c echo.Context) error {
	page, err := h.placePage(c)
	if err != nil {
		return err
	}
	var choice struct {
		Dashboard string `form:"dashboard"`
	}
	if err := pages.BindForm(c, &choice); err != nil {
		return err
	}
	if slices.ContainsFunc(page.Dashboards, func(d report.Dashboard) bool { return d.ID == choice.Dashboard }) {
		page.Chosen = choice.Dashboard
	}
	if err := h.addTile(c.Request().Context(), page.Report.ID, choice.Dashboard); err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.PlaceReport(page))
	}
	return h.RedirectWithNotice(c, paths.Dashboard(choice.Dashboard), nil, message.New("%s is on this dashboard.", page.Report.Title))
}

// addTile puts a report last on a dashboard, unless it is there already.
func (h *Handlers) addTile(ctx context.Context, id, dashboard string) error {
	saved, _, err := h.Reports.Dashboard(ctx, dashboard)
	if err != nil || slices.ContainsFunc(saved.Tiles, func(tile report.Tile) bool { return tile.Report == id }) {
		return err
	}
	saved.Tiles = append(saved.Tiles, report.Tile{Report: id})
	_, err = h.Reports.UpdateDashboard(ctx, handlers.ActorOf(ctx).String(), saved.ID, saved.Version, saved.Layout)
	return err
}

func (h *Handlers) placePage(c echo.Context) (page *view.PlacePage, err error) {
	page = new(view.PlacePage)
	if page.Frame, page.Report, err = h.loadReport(c); err != nil {
		return nil, err
	}
	if page.Dashboards, err = h.Reports.Dashboards(c.Request().Context()); err != nil {
		return nil, err
	}
	page.Shared, err = h.Reports.Links(c.Request().Context(), report.Subject{})
	return page, err
}
