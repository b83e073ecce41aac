package analysis

import (
	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
	view "rollcall/views/analysis"
)

const (
	// lifecyclePeriods is the most periods that the page shows without being asked.
	lifecyclePeriods = 36
	// weeklyLifecycle is how many days of data open the page by week. By day, most users flicker in and out.
	weeklyLifecycle = 28
)

// Lifecycle shows who is new in each period, who stayed, who came back and who left.
func (h *Handlers) Lifecycle(c echo.Context) (err error) {
	var page view.LifecyclePage
	if page.Question, err = h.BeginQuestion(c, &page.Asked); err != nil {
		return err
	}
	events := page.Names.Of(service.EventKind)
	if len(events) == 0 {
		return h.RenderEmpty(c, page.Question)
	}
	if page.Asked.Query == "" {
		event := mainEvent(events)
		page.Asked.Query = query.Quote(event.Name)
		if page.Asked.Unit == "" && event.Days >= weeklyLifecycle {
			page.Asked.Unit = string(period.Weekly)
		}
	}
	followData(&page.Question, &page.Asked.Scope, page.Asked.Query, period.Unit(page.Asked.Unit), lifecyclePeriods)

	page.Result, err = h.Service.Lifecycle(c.Request().Context(), page.Asked)
	return pages.RenderAnswer(c, &page.Question, page.Result, err, view.Lifecycle(&page))
}
