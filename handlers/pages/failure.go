package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/views/layout"
)

// Fail shows a failure as a page. A posted form is drawn again if its handler has got it ready, and otherwise the
// page shows what was typed and offers to send it again.
func (s *Site) Fail(c echo.Context, failure handlers.Failure) error {
	form := PostedForm(c)
	if form != nil && form.page != nil {
		*form.problem = failure.Shown
		return Render(c, failure.Status, form.page)
	}
	frame := s.BareFrame(c)
	// The full frame asks the store. One that has just failed is not waited for again,
	// and someone who is not logged in learns nothing about it.
	if code := failure.Shown.Code; code.BadInput() && frame.Actor.Role != "" {
		frame, _ = s.Frame(c) // if this fails, the page only lacks its time zone
	}
	if unsent := form.Unsent(); unsent != nil && failure.Status != http.StatusMethodNotAllowed {
		return Render(c, failure.Status, layout.SendAgain(frame, unsent, failure.Shown))
	}
	return Render(c, failure.Status, layout.Failure(frame, failure.Status, failure.Shown.Words()))
}
