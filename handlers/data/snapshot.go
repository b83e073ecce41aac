package data

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/message"
	view "rollcall/views/data"
)

// NewSnapshot shows the form that saves the users of the URL's query as a tag.
func (h *Handlers) NewSnapshot(c echo.Context) (err error) {
	var page view.SnapshotPage
	if page.AudienceForm, err = h.audienceForm(c); err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.Snapshot(&page))
}

// SaveSnapshot makes a tag of the users who match the URL's query now.
func (h *Handlers) SaveSnapshot(c echo.Context) (err error) {
	var page view.SnapshotPage
	if page.AudienceForm, err = h.audienceForm(c); err != nil {
		return err
	}
	if err := pages.BindForm(c, &page.Typed); err != nil {
		return err
	}
	members := service.MembersRequest{Query: page.Asked.Query, Scope: page.Asked.Scope, Partial: page.Typed.Partial}
	count, err := h.Service.TagMembers(c.Request().Context(), page.Typed.Tag, page.Typed.Keep, members)
	if err != nil {
		page.Lossy = page.Typed.Partial || fault.From(err).Field == "partial"
		return pages.RenderMistake(c, &page.Problem, err, view.Snapshot(&page))
	}
	return h.redirectToName(c, strings.TrimSpace(page.Typed.Tag), message.New("Saved %s as this tag.", message.Count(count, "user")))
}

// audienceForm counts the users of the URL's query.
func (h *Handlers) audienceForm(c echo.Context) (form view.AudienceForm, err error) {
	params, err := handlers.Params(c)
	if err != nil {
		return form, err
	}
	if err := service.Bind(&form.Asked, params); err != nil {
		return form, err
	}
	if form.Count, err = h.Service.Count(c.Request().Context(), form.Asked); err != nil {
		return form, err
	}
	form.Frame, err = h.Frame(c)
	return form, err
}
