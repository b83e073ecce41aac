package data

import (
	"context"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/importer"
	"rollcall/service/message"
	view "rollcall/views/data"
)

// EditTag adds pasted ids to a tag, or removes them.
func (h *Handlers) EditTag(c echo.Context) error {
	page, err := h.namePage(c)
	if err != nil {
		return err
	}
	if err := pages.BindFormUpTo(c, &page.Pasted, pages.MaxPasteBytes); err != nil {
		return err
	}
	page.Pasted.Tag = page.Held.Name.Name
	notice, err := h.applyPastedIDs(c.Request().Context(), page.Pasted)
	if err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.Name(page))
	}
	return h.redirectToName(c, page.Pasted.Tag, notice)
}

// NewTag shows the form of a tag made from pasted ids.
func (h *Handlers) NewTag(c echo.Context) (err error) {
	var page view.NewTagPage
	if page.Frame, err = h.Frame(c); err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.NewTag(&page))
}

// CreateTag makes a tag of pasted ids. It never adds to one that is already there.
func (h *Handlers) CreateTag(c echo.Context) (err error) {
	ctx := c.Request().Context()
	var page view.NewTagPage
	if err := pages.BindFormUpTo(c, &page.Pasted, pages.MaxPasteBytes); err != nil {
		return err
	}
	if page.Frame, err = h.Frame(c); err != nil {
		return err
	}
	page.Pasted.Tag, page.Pasted.Remove = strings.TrimSpace(page.Pasted.Tag), false
	var notice message.Message
	if err = h.Service.CheckNewTag(ctx, page.Pasted.Tag); err == nil {
		notice, err = h.applyPastedIDs(ctx, page.Pasted)
	}
	if err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.NewTag(&page))
	}
	return h.redirectToName(c, page.Pasted.Tag, notice)
}

// applyPastedIDs gives a tag to the pasted ids or takes it from them, and returns a sentence about the outcome.
func (h *Handlers) applyPastedIDs(ctx context.Context, pasted view.PastedTag) (notice message.Message, err error) {
	ids, err := importer.PastedIDs(pasted.IDs)
	if err != nil {
		return message.Message{}, err
	}
	result, err := h.Service.EditTag(ctx, service.TagList{Tag: pasted.Tag, IDs: ids, Remove: pasted.Remove, Keep: pasted.Keep})
	return result.SentenceWords(), err
}
