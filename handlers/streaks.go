package handlers

import (
	"github.com/labstack/echo/v4"

	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/views"
)

// Streaks shows how many days in a row users have been active.
func (p *Pages) Streaks(c echo.Context) (err error) {
	var page views.StreaksPage
	if page.Question, err = p.begin(c, &page.Asked); err != nil {
		return err
	}
	events := page.Names.Of(service.EventKind)
	if len(events) == 0 {
		return p.empty(c, page.Question)
	}
	if page.Asked.Query == "" {
		page.Asked.Query = query.Quote(mainEvent(events).Name)
	}
	page.Asked.From = "" // streaks have only a last day
	followData(&page.Question, &page.Asked.Scope, page.Asked.Query, period.Daily, 0)

	page.Result, err = p.Service.Streaks(c.Request().Context(), page.Asked)
	return answer(c, &page.Question, page.Result, err, views.Streaks(&page))
}
