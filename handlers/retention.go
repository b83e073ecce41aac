package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/views"
	"rollcall/views/builder"
)

// retentionCohorts is the most cohorts that the page shows without being asked.
const retentionCohorts = 36

// Retention shows cohorts and how many of them come back.
func (p *Pages) Retention(c echo.Context) (err error) {
	page := views.RetentionPage{AsText: c.QueryParam(views.TextParam) != ""}
	if page.Question, err = p.begin(c, &page.Asked); err != nil {
		return err
	}
	if verb := c.QueryParam("verb"); verb != "" {
		// The form's two menus stand for start, which is what a URL keeps.
		row := builder.Row{Verb: builder.Verb(verb), Name: c.QueryParam("name")}
		if page.Asked.Start, err = (builder.Rows{row}).Query(); err != nil {
			return err
		}
		return c.Redirect(http.StatusSeeOther, p.Links.Ask(views.RetentionPath, &page.Asked))
	}
	events := page.Names.Of(service.EventKind)
	if len(events) == 0 {
		return p.empty(c, page.Question)
	}
	if page.Asked.Start == "" {
		suggestCohorts(&page.Asked, events)
	}
	followData(&page.Question, &page.Asked.Scope, page.Asked.Start, period.Unit(page.Asked.Unit), retentionCohorts)

	page.Result, err = p.Service.Retention(c.Request().Context(), page.Asked)
	return answer(c, &page.Question, page.Result, err, views.Retention(&page))
}

// suggestCohorts asks how many new users come back to the main event.
func suggestCohorts(request *service.RetentionRequest, events views.Names) {
	active := query.Name{Name: mainEvent(events).Name}
	request.Start = query.First{X: active, Unit: period.Daily}.String()
	if signUp, ok := eventLike(events, signUpLike); ok {
		request.Start = query.Quote(signUp.Name)
		if request.Return == "" {
			request.Return = active.String()
		}
	}
}
