package data

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/api"
	"rollcall/handlers/pages"
	view "rollcall/views/data"
)

// APIPage shows examples of API requests, addressed to this server so that they can be copied.
func (h *Handlers) APIPage(c echo.Context) error {
	frame, err := h.Frame(c)
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.API(frame, handlers.Origin(c), api.RolesOf))
}
