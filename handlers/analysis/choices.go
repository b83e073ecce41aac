package analysis

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
	view "rollcall/views/analysis"
)

// Choices answers a picker's search with JSON. Its form is for the pages' own script, and is no part of the API.
func (h *Handlers) Choices(c echo.Context) error {
	params, err := handlers.Params(c)
	if err != nil {
		return err
	}
	menu, err := view.SearchedMenu(params)
	if err != nil {
		return err
	}
	ctx := c.Request().Context()
	result, err := h.Service.Search(ctx, menu.Search())
	if err == nil && menu.OffersTotals() {
		err = h.describe(ctx, result.Names)
	}
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, menu.Found(ctx, result).Reply(ctx))
}

// describe fills in the names that a search has found. One that has since been deleted becomes blank.
func (h *Handlers) describe(ctx context.Context, found []service.Name) error {
	mentions := make([]query.Expr, len(found))
	for i, name := range found {
		mentions[i] = query.Name{Name: name.Name}
	}
	list, err := h.Service.Pages().Shortlist(ctx, mentions, nil, func(period.Range) bool { return true })
	if err != nil {
		return err
	}
	for i, name := range found {
		found[i], _ = view.Names(list.Names).Find(name.Name)
	}
	return nil
}
