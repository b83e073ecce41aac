package api

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/service"
	"rollcall/service/fault"
)

// Analysis returns the handler that answers one kind of question, as JSON or as a file.
func (a *API) Analysis(analysis service.Analysis) echo.HandlerFunc {
	return func(c echo.Context) error {
		request := analysis.New()
		format, err := bindParams(c, request)
		if err != nil {
			return err
		}
		if members, ok := request.(*service.MembersRequest); ok && format != jsonFormat {
			return a.export(c, *members, format)
		}
		if format != jsonFormat && format != "csv" {
			return fault.Invalid("format", "%.40q is not a format of %s; use json or csv", format, analysis.Name)
		}
		result, err := a.Service.Run(c.Request().Context(), request)
		if err != nil {
			return err
		}
		if format == jsonFormat {
			return c.JSON(http.StatusOK, result)
		}
		return download(c, analysis.Name, result.Summary(), service.CSVFormat, result.Table().WriteCSV)
	}
}

// Lookup returns the handler of a question that an application asks, which has only a JSON answer.
func Lookup[Request, Result any](ask func(context.Context, Request) (Result, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		var request Request
		format, err := bindParams(c, &request)
		if err != nil {
			return err
		}
		if format != jsonFormat {
			return fault.Invalid("format", "%.40q is not a format of this route; it answers only in json", format)
		}
		result, err := ask(c.Request().Context(), request)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, result)
	}
}
