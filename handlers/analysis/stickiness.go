package analysis

import (
	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
	view "rollcall/views/analysis"
)

// Stickiness shows on how many days of a range users were active.
func (h *Handlers) Stickiness(c echo.Context) (err error) {
	var page view.StickinessPage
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
	followData(&page.Question, &page.Asked.Scope, page.Asked.Query, period.Daily, overviewDays)

	page.Result, err = h.Service.Stickiness(c.Request().Context(), page.Asked)
	return pages.RenderAnswer(c, &page.Question, page.Result, err, view.Stickiness(&page))
}
