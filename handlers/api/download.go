package api

import (
	"io"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/service"
)

func download(c echo.Context, name string, outcome service.Outcome, format service.ExportFormat, write func(io.Writer) error) error {
	return handlers.Download(c, name, outcome, format, write)
}
