package analysis

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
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
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, menu.Found(ctx, result).Reply(ctx))
}
