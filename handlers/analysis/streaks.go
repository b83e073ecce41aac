package analysis

import (
	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
	view "rollcall/views/analysis"
)

// Streaks shows how many days in a row users have been active.
func (h *Handlers) Streaks(c echo.Context) (err error) {
	var page view.StreaksPage
	if page.Question, err = h.BeginQuestion(c, &page.Asked); err != nil {
		return err
	}
	events := page.Names.Of(service.EventKind)
	if len(events) == 0 {
		return h.RenderEmpty(c, page.Question)
	}
	if page.Asked.Query == "" {
		page.Asked.Query = query.Quote(mainEvent(events).Name)
	}
	page.Asked.From = "" // streaks have only a last day
	followData(&page.Question, &page.Asked.Scope, page.Asked.Query, period.Daily, 0)

	page.Result, err = h.Service.Streaks(c.Request().Context(), page.Asked)
	return pages.RenderAnswer(c, &page.Question, page.Result, err, view.Streaks(&page))
}
