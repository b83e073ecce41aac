package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/service"
)

// maxEventBody is many times the longest name, id and time, even with every byte escaped.
const maxEventBody = 16_000

// Record stores one event, and says whether it was the user's first that day.
func (a *API) Record(c echo.Context) error {
	var event service.Event
	if err := readBody(c, maxEventBody, &event); err != nil {
		return err
	}
	first, err := a.Service.Record(c.Request().Context(), event)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, struct {
		First bool `json:"first"`
	}{first[0]})
}
