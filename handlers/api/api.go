// Package api answers the JSON routes: each handler binds a request, calls the
// service and encodes its answer.
package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/locale"
	"rollcall/service"
	"rollcall/service/act"
	"rollcall/service/delivery"
	"rollcall/service/intake"
	"rollcall/service/report"
	"rollcall/views/paths"
)

// API holds the handlers of the JSON routes.
type API struct {
	Service *service.Service
	// Acts does all that the activity log records.
	Acts       *act.Acts
	Reports    *report.Reports
	Deliveries *delivery.Deliveries
	Intake     *intake.Intake
	Base       paths.Base
}

// Health answers that the process is up, whatever the state of Redis.
func Health(c echo.Context) error {
	return c.JSON(http.StatusOK, struct {
		Status string `json:"status"`
	}{"ok"})
}

// Fail sends a failure as JSON.
func Fail(c echo.Context, failure handlers.Failure) error {
	return sendJSON(c, failure.Status, failure)
}

// sendJSON sends an answer with its sentences in the language that the URL asks for.
func sendJSON[Answer any](c echo.Context, status int, answer Answer) error {
	return c.JSON(status, locale.Reworded(handlers.Language(c), answer))
}
