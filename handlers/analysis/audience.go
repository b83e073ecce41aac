package analysis

import (
	"context"
	"net/http"
	"reflect"

	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
	view "rollcall/views/analysis"
	"rollcall/views/builder"
)

// Audience counts a query, and shows it as menus and as text.
func (h *Handlers) Audience(c echo.Context) (err error) {
	ctx := c.Request().Context()
	page := view.AudiencePage{Editing: c.QueryParam(view.EditingParam)}
	if page.Question, err = h.BeginQuestion(c, &page.Asked); err != nil {
		return err
	}
	if len(page.Names) == 0 {
		return h.RenderEmpty(c, page.Question)
	}
	var mistake error
	if builder.Submitted(c.QueryParams()) {
		page.Menus, err = builder.Decode(c.QueryParams(), func(choice string) (builder.Row, error) {
			return h.addedRow(ctx, page.Question, choice)
		})
		if err != nil {
			return err
		}
		// A URL keeps q in place of the menus, unless that would lose some, as it would a group not yet filled.
		page.Asked.Query, mistake = page.Menus.Query()
		if mistake == nil && reflect.DeepEqual(page.Menus, builder.Read(page.Asked.Query, page.Names.Kinds())) {
			return c.Redirect(http.StatusSeeOther, page.URL())
		}
	} else {
		if page.Asked.Query == "" {
			if page.Asked.Query, err = h.suggestAudience(ctx, page.Question); err != nil {
				return err
			}
		}
		page.Menus = builder.Read(page.Asked.Query, page.Names.Kinds())
	}
	if err := h.addValues(ctx, page.DimensionValues, page.Menus.Rows); err != nil {
		return err
	}
	if mistake != nil {
		return pages.RenderMistake(c, &page.Problem, mistake, view.Audience(&page))
	}
	followData(&page.Question, &page.Asked.Scope, page.Asked.Query, period.Daily, overviewDays)

	page.Result, err = h.Service.Narrowing(ctx, service.NarrowingRequest(page.Asked))
	return pages.RenderAnswer(c, &page.Question, page.Result, err, view.Audience(&page))
}

func (h *Handlers) suggestAudience(ctx context.Context, q view.Question) (string, error) {
	events := q.Names.Of(service.EventKind)
	if len(events) == 0 {
		return query.All{}.String(), nil
	}
	row, err := h.newRow(ctx, q, mainEvent(events))
	if err != nil {
		return "", err
	}
	return row.Query()
}
