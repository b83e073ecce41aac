package analysis

import (
	"cmp"

	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
	view "rollcall/views/analysis"
)

// retentionCohorts is the most cohorts that the page shows without being asked.
const retentionCohorts = 36

// compactFrom is twice the usual range, in which no cohort would be old enough for the last column.
var compactFrom = map[period.Unit]string{period.Daily: "today-59d", period.Weekly: "today-23w", period.Monthly: "today-23m"}

// Retention shows cohorts and how many of them come back.
func (h *Handlers) Retention(c echo.Context) (err error) {
	var page view.RetentionPage
	if page.Question, err = h.BeginQuestion(c, &page.Asked); err != nil {
		return err
	}
	events := page.Names.Of(service.EventKind)
	if len(events) == 0 {
		return h.RenderEmpty(c, page.Question)
	}
	asked := &page.Asked
	if asked.Start == "" {
		suggestCohorts(asked, events)
	}
	fitChart(&asked.Split)
	asked.Show = cmp.Or(asked.Show, string(service.RatesView))
	unit := cmp.Or(period.Unit(asked.Unit), period.Daily)
	followData(&page.Question, &asked.Scope, asked.Start, unit, retentionCohorts)
	if asked.Show == string(service.CompactView) && asked.From == "" && asked.To == "" {
		asked.From = compactFrom[unit]
	}

	page.Result, err = h.Service.Retention(c.Request().Context(), page.Asked)
	return pages.RenderAnswer(c, &page.Question, page.Result, err, view.Retention(&page))
}

// suggestCohorts asks how many new users come back to the main event.
func suggestCohorts(request *service.RetentionRequest, events view.Names) {
	active := query.Name{Name: mainEvent(events).Name}
	request.Start = query.First{X: active, Unit: period.Daily}.String()
	if signUp, ok := eventLike(events, signUpLike); ok {
		request.Start = query.Quote(signUp.Name)
		if request.Return == "" {
			request.Return = active.String()
		}
	}
}
