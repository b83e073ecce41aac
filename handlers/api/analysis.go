package api

import (
	"fmt"
	"net/http"
	"reflect"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/service"
	"rollcall/service/fault"
)

// Analysis returns the handler that answers one kind of question, as JSON or CSV.
func (a *API) Analysis(analysis service.Analysis) echo.HandlerFunc {
	return func(c echo.Context) error {
		params, err := handlers.Params(c)
		if err != nil {
			return err
		}
		format := params.Get("format")
		if format != "" && format != "json" && format != "csv" {
			return fault.Invalid("format", "%q is not a format of %s; use json or csv", format, analysis.Name)
		}
		request := analysis.New()
		if err := checkParams(reflect.TypeOf(request).Elem(), params); err != nil {
			return err
		}
		if err := service.Bind(request, params); err != nil {
			return err
		}
		result, err := a.Service.Run(c.Request().Context(), request)
		if err != nil {
			return err
		}
		if format == "csv" {
			return download(c, analysis.Name, result)
		}
		return c.JSON(http.StatusOK, result)
	}
}

func download(c echo.Context, name string, result service.Result) error {
	header := c.Response().Header()
	header.Set(echo.HeaderContentType, "text/csv; charset=utf-8")
	header.Set(echo.HeaderContentDisposition, fmt.Sprintf(`attachment; filename="%s-%s.csv"`, name, result.Summary().To))
	return result.Table().WriteCSV(c.Response())
}
