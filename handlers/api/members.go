package api

import (
	"io"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/service"
	"rollcall/service/message"
)

// These headers carry what an exported file has no place for: how far it can be trusted, whom it leaves out, and
// whether it keeps the ids as they are.
const (
	stateHeader   = "Rollcall-State"
	omittedHeader = "Rollcall-Omitted"
	noteHeader    = "Rollcall-Note"
	warningHeader = "Rollcall-Warning"
)

// csvWarning quotes no id, since a header is ASCII and may be logged.
var csvWarning = message.New("CSV, or a spreadsheet that opens it, may change some of these ids. Take format=xlsx for Excel, or format=txt for other tools.")

// members answers with one page of ids as JSON, or with all of them as a file. Both are logged as exports.
func (a *API) members(c echo.Context) error {
	var request service.MembersRequest
	format, err := bindQueryParams(c, &request)
	if err != nil {
		return err
	}
	if format != jsonFormat {
		return a.exportMembers(c, request, format)
	}
	page, err := a.Acts.Members(c.Request().Context(), handlers.Actor(c), request, format)
	if err != nil {
		return err
	}
	noteIgnored(c, &request, page)
	return sendJSON(c, http.StatusOK, page)
}

func (a *API) exportMembers(c echo.Context, request service.MembersRequest, format string) error {
	ctx := c.Request().Context()
	export, err := a.Acts.Export(ctx, handlers.Actor(c), request, format)
	if err != nil {
		return err
	}
	name, header := "members", c.Response().Header()
	if export.Format == service.CSVFormat {
		warning, err := export.CSVWarning(ctx)
		if err != nil {
			return err
		}
		if !warning.IsZero() {
			header.Set(warningHeader, headerText(ctx, csvWarning))
		}
	}
	header.Set(stateHeader, string(export.State))
	if export.Omitted > 0 {
		header.Set(omittedHeader, strconv.FormatInt(export.Omitted, 10))
		header.Add(noteHeader, headerText(ctx, message.New(service.LostIDsNote)))
		name += "-incomplete" // a browser shows no headers, so the file's name says it too
	}
	if request.Limit != "" {
		header.Add(noteHeader, headerText(ctx, message.New("A file holds the whole set, whatever %s says.", message.Field("limit"))))
	}
	err = handlers.Download(c, name, export.Outcome, export.Format, func(w io.Writer) error { return export.WriteIn(ctx, w, handlers.FileLanguage(c)) })
	if err != nil {
		for _, name := range []string{stateHeader, omittedHeader, noteHeader, warningHeader} {
			header.Del(name)
		}
	}
	return err
}
