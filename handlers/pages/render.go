package pages

import (
	"bytes"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/service/fault"
)

// Render sends a page. It sends nothing until the page is whole, so that a failure can still become an error page.
func Render(c echo.Context, status int, page templ.Component) error {
	var html bytes.Buffer
	if err := page.Render(c.Request().Context(), &html); err != nil {
		return err
	}
	return c.HTMLBlob(status, html.Bytes())
}

// RenderMistake draws a page again with the user's mistake beside its field. problem points at the page's own
// place for that mistake. An error that is not the user's is returned instead; if a form was posted, Fail then
// shows that error on the same page.
func RenderMistake(c echo.Context, problem **fault.Error, err error, page templ.Component) error {
	mistake := fault.From(err)
	if !mistake.Code.BadInput() {
		if form := PostedForm(c); form != nil {
			form.page, form.problem = page, problem
		}
		return err
	}
	*problem = mistake
	handlers.SetFailureHeaders(c, mistake)
	return Render(c, handlers.Status(mistake.Code), page)
}
