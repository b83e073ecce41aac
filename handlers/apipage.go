package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/views"
)

// API shows requests to copy, addressed to this server.
func (p *Pages) API(c echo.Context) error {
	frame, err := p.frame(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.API(frame, origin(c)))
}
