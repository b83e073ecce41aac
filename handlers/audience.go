package handlers

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/service"
	"rollcall/service/period"
	"rollcall/views"
	"rollcall/views/builder"
)

// Audience counts a query, and shows it as menus and as text.
func (p *Pages) Audience(c echo.Context) (err error) {
	ctx := c.Request().Context()
	var page views.AudiencePage
	if page.Question, err = p.begin(c, &page.Asked); err != nil {
		return err
	}
	if c.QueryParam(views.RowsParam) != "" {
		// The menus stand for q, which is what a URL keeps.
		if page.Asked.Query, err = p.readConditions(ctx, page.Question, c.QueryParams()); err != nil {
			return err
		}
		return c.Redirect(http.StatusSeeOther, p.Links.Ask(views.AudiencePath, &page.Asked))
	}
	if len(page.Names) == 0 {
		return p.empty(c, page.Question)
	}
	if page.Asked.Query == "" {
		if page.Asked.Query, err = p.suggestAudience(ctx, page.Question); err != nil {
			return err
		}
	}
	page.Rows, page.HasRows = builder.Read(page.Asked.Query, page.Names.Kinds())
	if page.Values, err = p.valuesOf(ctx, page.Rows); err != nil {
		return err
	}
	followData(&page.Question, &page.Asked.Scope, page.Asked.Query, period.Daily, overviewDays)

	page.Result, err = p.Service.Count(ctx, page.Asked)
	return answer(c, &page.Question, page.Result, err, views.Audience(&page))
}

func (p *Pages) suggestAudience(ctx context.Context, q views.Question) (string, error) {
	events := q.Names.Of(service.EventKind)
	if len(events) == 0 {
		return builder.Rows{}.Query()
	}
	row, err := p.newRow(ctx, q, mainEvent(events))
	if err != nil {
		return "", err
	}
	return builder.Rows{row}.Query()
}
