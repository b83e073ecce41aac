package pages

import (
	"bytes"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/service/fault"
	"rollcall/views/layout"
)

// Render sends a page. It sends nothing until the page is whole, so that a failure can still become an error page.
func Render(c echo.Context, status int, page templ.Component) error {
	var html bytes.Buffer
	if err := page.Render(c.Request().Context(), &html); err != nil {
		return err
	}
	return c.HTMLBlob(status, html.Bytes())
}

// Fail shows a failure as a page.
func (s *Site) Fail(c echo.Context, failure handlers.Failure) error {
	frame := s.BareFrame(c)
	// The full frame asks the store. One that has just failed is not waited for again,
	// and someone who is not logged in learns nothing about it.
	if code := failure.Shown.Code; code.BadInput() && frame.Actor.Role != "" {
		frame, _ = s.Frame(c) // if this fails, the page only lacks its time zone
	}
	return Render(c, failure.Status, layout.Failure(frame, failure.Status, failure.Shown.Words().String()))
}

// RenderMistake draws a page again with the user's mistake beside its field. problem points at the page's own
// place for that mistake. An error that is not the user's is returned instead.
func RenderMistake(c echo.Context, problem **fault.Error, err error, page templ.Component) error {
	mistake := fault.From(err)
	if !mistake.Code.BadInput() {
		return err
	}
	*problem = mistake
	handlers.SetFailureHeaders(c, mistake)
	return Render(c, handlers.Status(mistake.Code), page)
}
