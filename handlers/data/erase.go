package data

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/message"
	analysisview "rollcall/views/analysis"
	view "rollcall/views/data"
	"rollcall/views/paths"
)

// summaryTimeout is how long ConfirmErase waits for the summary of a user before it asks without one.
const summaryTimeout = 5 * time.Second

// ConfirmErase says what is stored of the URL's user, and asks before they are erased.
func (h *Handlers) ConfirmErase(c echo.Context) (err error) {
	page := view.ErasePage{ID: c.QueryParam("id")}
	if page.Frame, err = h.Frame(c); err != nil {
		return err
	}
	if page.ID == "" {
		return pages.Render(c, http.StatusOK, view.Erase(&page))
	}
	if page.ID, err = h.Service.TypedID(c.Request().Context(), page.ID); err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.Erase(&page))
	}
	// The page offers to erase even if the user is not found: that still finishes an erasure
	// that was stopped, and keeps the user out of later archives.
	ctx, cancel := context.WithTimeout(c.Request().Context(), summaryTimeout)
	defer cancel()
	page.User, err = h.Service.User(ctx, service.UserRequest{ID: page.ID})
	page.Unknown = err != nil && fault.From(err).Code == fault.NotFound
	return pages.Render(c, http.StatusOK, view.Erase(&page))
}

// Erase removes the URL's user from everything that is stored.
func (h *Handlers) Erase(c echo.Context) error {
	ctx := c.Request().Context()
	id, err := h.Service.TypedID(ctx, c.QueryParam("id"))
	if err != nil {
		return err
	}
	stored, err := h.Acts.Erase(ctx, handlers.Actor(c), id)
	if err != nil {
		return err
	}
	notice := message.New("Erased the user %s.", analysisview.ShownID(id))
	if !stored {
		notice = message.New("Nobody had the id %s in what Rollcall stores, so nothing was removed.", analysisview.ShownID(id))
	}
	return h.RedirectWithNotice(c, paths.Data, nil, message.Paragraph(notice, message.New(service.EraseLimits)))
}
