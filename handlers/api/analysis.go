package api

import (
	"context"
	"net/http"
	"reflect"
	"slices"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/service"
	"rollcall/service/fault"
)

// analysisRoute is the route of an analysis. All of it follows from the service's description,
// so a new analysis needs no code here.
func (a *API) analysisRoute(analysis service.Analysis) Route {
	route := Route{http.MethodGet, "/" + analysis.Name, handlers.PermissionFor(analysis), "Run the " + analysis.Name + " analysis", Operation{
		Handle: func(c echo.Context) error { return a.answerAnalysis(c, analysis) },
		params: reflect.TypeOf(analysis.New()).Elem(),
		answer: reflect.TypeOf(analysis.NewResult()),
		files:  handlers.TableFormats,
	}}
	if _, isMembers := analysis.New().(*service.MembersRequest); isMembers {
		route.Handle = a.members
		route.files = append(slices.Clone(route.files), service.TextFormat, service.RedisFormat, service.BitSetFormat, service.RoaringFormat)
	}
	return route
}

// answerAnalysis runs the question in the URL, and sends its result as JSON or its table as a file.
func (a *API) answerAnalysis(c echo.Context, analysis service.Analysis) error {
	ctx, request := c.Request().Context(), analysis.New()
	format, err := bindQueryParams(c, request)
	if err != nil {
		return err
	}
	switch format {
	case jsonFormat:
		result, err := a.Service.Run(ctx, request)
		if err != nil {
			return err
		}
		noteIgnored(c, request, result)
		return sendJSON(c, http.StatusOK, result)
	case string(service.CSVFormat), string(service.XLSXFormat):
		result, err := a.runForFile(ctx, request)
		if err != nil {
			return err
		}
		about := result.Summary().About(analysis.Name, service.Params(request))
		return handlers.SendTable(c, analysis.Name, service.ExportFormat(format), result, about)
	default:
		return fault.Invalid("format", "%.40q is not a format of %s; use json, csv or xlsx", format, analysis.Name)
	}
}

// runForFile runs a request whose result becomes a file. A file has no place to say that more names
// follow, so an inventory without a limit is read whole.
func (a *API) runForFile(ctx context.Context, request service.Request) (service.Result, error) {
	if inventory, ok := request.(*service.InventoryRequest); ok && inventory.Limit == "" {
		return a.wholeInventory(ctx, *inventory)
	}
	return a.Service.Run(ctx, request)
}
