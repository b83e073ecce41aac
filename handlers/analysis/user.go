package analysis

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	view "rollcall/views/analysis"
)

// User shows all that is stored of one id.
func (h *Handlers) User(c echo.Context) (err error) {
	var page view.UserPage
	if page.Question, err = h.BeginQuestion(c, &page.Asked); err != nil {
		return err
	}
	if len(page.Names) == 0 {
		return h.RenderEmpty(c, page.Question)
	}
	if page.Asked.ID == "" {
		return pages.Render(c, http.StatusOK, view.User(&page))
	}
	ctx := c.Request().Context()
	if page.Asked.ID, err = h.Service.TypedID(ctx, page.Asked.ID); err == nil {
		page.Result, err = h.Service.User(ctx, page.Asked)
	}
	return pages.RenderAnswer(c, &page.Question, page.Result, err, view.User(&page))
}
