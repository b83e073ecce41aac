package analysis

import (
	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
	view "rollcall/views/analysis"
)

// overviewDays is the longest history that the overview shows whole without being asked.
const overviewDays = 90

// Overview shows an event's headline numbers and its users per day.
func (h *Handlers) Overview(c echo.Context) (err error) {
	var page view.OverviewPage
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

	page.Result, err = h.Service.Overview(c.Request().Context(), page.Asked)
	return pages.RenderAnswer(c, &page.Question, page.Result, err, view.Overview(&page))
}
