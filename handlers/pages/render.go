package pages

import (
	"bytes"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/views/layout"
)

// Render sends nothing until the page is whole, so that a failure can still become an error page.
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
	// A store that has just failed is not waited for again, and a refused client learns nothing of it.
	if code := failure.Shown.Code; code.BadInput() && frame.Actor.Role != "" {
		frame, _ = s.Frame(c) // the page only lacks its time zone
	}
	return Render(c, failure.Status, layout.Failure(frame, failure.Status, failure.Shown.Words().String()))
}
