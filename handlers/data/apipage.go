package data

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	view "rollcall/views/data"
)

// API shows requests to copy, addressed to this server.
func (h *Handlers) API(c echo.Context) error {
	frame, err := h.Frame(c)
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.API(frame, handlers.Origin(c)))
}
