package analysis

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/fault"
	view "rollcall/views/analysis"
	"rollcall/views/paths"
)

// Audiences lists the saved audiences.
func (h *Handlers) Audiences(c echo.Context) error {
	frame, err := h.Frame(c)
	if err != nil {
		return err
	}
	list, err := h.Service.Audiences(c.Request().Context())
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.Audiences(frame, list.Audiences))
}

// NewAudience shows the form of a new audience, with the query of the URL if it has one.
func (h *Handlers) NewAudience(c echo.Context) (err error) {
	page := view.AudienceForm{Typed: service.Audience{Query: c.QueryParam("query")}}
	if page.Frame, err = h.Frame(c); err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.EditAudience(&page))
}

// CreateAudience saves a new audience. It never replaces one.
func (h *Handlers) CreateAudience(c echo.Context) (err error) {
	var page view.AudienceForm
	if err := pages.BindForm(c, &page.Typed); err != nil {
		return err
	}
	if page.Frame, err = h.Frame(c); err != nil {
		return err
	}
	return h.saveAudience(c, &page, h.Service.CreateAudience)
}

// EditAudience shows the form of a saved audience. A query in the URL stands in for the saved one.
func (h *Handlers) EditAudience(c echo.Context) error {
	page, err := h.audienceForm(c)
	if err != nil {
		return err
	}
	page.Typed = page.Saved.Audience
	page.Typed.Query = cmp.Or(c.QueryParam("query"), page.Typed.Query)
	return pages.Render(c, http.StatusOK, view.EditAudience(page))
}

// UpdateAudience redefines a saved audience.
func (h *Handlers) UpdateAudience(c echo.Context) error {
	page, err := h.audienceForm(c)
	if err != nil {
		return err
	}
	if err := pages.BindForm(c, &page.Typed); err != nil {
		return err
	}
	page.Typed.Name = page.Saved.Name
	return h.saveAudience(c, page, h.Service.SaveAudience)
}

func (h *Handlers) saveAudience(c echo.Context, page *view.AudienceForm, save func(context.Context, service.Audience) error) error {
	if err := save(c.Request().Context(), page.Typed); err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.EditAudience(page))
	}
	return h.RedirectWithNotice(c, paths.Audiences, nil, "Saved "+strings.TrimSpace(page.Typed.Name)+". Any question can now use its name.")
}

// ConfirmDeleteAudience asks before an audience is deleted.
func (h *Handlers) ConfirmDeleteAudience(c echo.Context) error {
	page, err := h.audienceForm(c)
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.DeleteAudience(page))
}

// DeleteAudience deletes an audience that no other one uses.
func (h *Handlers) DeleteAudience(c echo.Context) error {
	page, err := h.audienceForm(c)
	if err != nil {
		return err
	}
	if err := h.Acts.DeleteAudience(c.Request().Context(), handlers.Actor(c), page.Saved.Name); err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.DeleteAudience(page))
	}
	return h.RedirectWithNotice(c, paths.Audiences, nil, "Deleted "+page.Saved.Name+".")
}

// audienceForm begins a page about the saved audience that the URL names.
func (h *Handlers) audienceForm(c echo.Context) (page *view.AudienceForm, err error) {
	page = new(view.AudienceForm)
	if page.Saved, err = h.savedAudience(c, c.QueryParam("name")); err != nil {
		return nil, err
	}
	if page.Saved == nil {
		return nil, fault.New(fault.NotFound, "There is no saved audience named %.200q.", c.QueryParam("name"))
	}
	page.Frame, err = h.Frame(c)
	return page, err
}

// savedAudience finds an audience by its name. It returns nil if there is none.
func (h *Handlers) savedAudience(c echo.Context, name string) (*service.SavedAudience, error) {
	list, err := h.Service.Audiences(c.Request().Context())
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(list.Audiences, func(a service.SavedAudience) bool { return a.Name == name }); i >= 0 {
		return &list.Audiences[i], nil
	}
	return nil, nil
}
