package analysis

import (
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/message"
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

// RenameAudienceForm asks for an audience's new name, and lists what will follow it.
func (h *Handlers) RenameAudienceForm(c echo.Context) error {
	page, err := h.savedAudienceForm(c)
	if err != nil {
		return err
	}
	page.Typed.Name = page.Saved.Name
	return pages.Render(c, http.StatusOK, view.RenameAudience(page))
}

// RenameAudience renames an audience, also in all that uses it.
func (h *Handlers) RenameAudience(c echo.Context) error {
	var form struct {
		To string `form:"to"`
	}
	if err := pages.BindForm(c, &form); err != nil {
		return err
	}
	page, err := h.savedAudienceForm(c)
	if err != nil {
		return err
	}
	page.Typed.Name = form.To
	if err := h.Acts.RenameAudience(c.Request().Context(), handlers.Actor(c), page.Saved.Name, form.To); err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.RenameAudience(page))
	}
	notice := message.New("Renamed %s to %s, also in all that is saved and uses it.", page.Saved.Name, strings.TrimSpace(form.To))
	return h.RedirectWithNotice(c, paths.Audiences, nil, notice)
}

// ConfirmDeleteAudience asks before an audience is deleted.
func (h *Handlers) ConfirmDeleteAudience(c echo.Context) error {
	page, err := h.savedAudienceForm(c)
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.DeleteAudience(page))
}

// DeleteAudience deletes an audience that no other one uses.
func (h *Handlers) DeleteAudience(c echo.Context) error {
	page, err := h.savedAudienceForm(c)
	if err != nil {
		return err
	}
	if err = pages.CheckListed(c, page.Dependents); err == nil {
		err = h.Acts.DeleteAudience(c.Request().Context(), handlers.Actor(c), page.Saved.Name)
	}
	if err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.DeleteAudience(page))
	}
	return h.RedirectWithNotice(c, paths.Audiences, nil, pages.WithDependents(message.Sense("a title", "Deleted %s.", page.Saved.Name), page.Dependents))
}

// savedAudienceForm is audienceForm for an audience that must exist.
func (h *Handlers) savedAudienceForm(c echo.Context) (*view.AudienceForm, error) {
	page, err := h.audienceForm(c)
	if err == nil && page.Saved == nil {
		return nil, errNoAudience(c)
	}
	return page, err
}

func errNoAudience(c echo.Context) error {
	return fault.New(fault.NotFound, "There is no saved audience named %.200q.", c.QueryParam("name"))
}

// audienceForm begins a page about the saved audience that the URL names, if there is one.
func (h *Handlers) audienceForm(c echo.Context) (page *view.AudienceForm, err error) {
	page = new(view.AudienceForm)
	if page.Frame, err = h.Frame(c); err != nil {
		return nil, err
	}
	if page.Saved, err = h.savedAudience(c, c.QueryParam("name")); err != nil || page.Saved == nil {
		return page, err
	}
	page.Dependents, err = h.Reports.Dependents(c.Request().Context(), page.Saved.Name)
	return page, err
}

// savedAudience finds an audience by its name. It returns nil if there is none.
func (h *Handlers) savedAudience(c echo.Context, name string) (*service.SavedAudience, error) {
	return h.findAudience(c, func(a service.SavedAudience) bool { return a.Name == name })
}

func (h *Handlers) findAudience(c echo.Context, wanted func(service.SavedAudience) bool) (*service.SavedAudience, error) {
	list, err := h.Service.Audiences(c.Request().Context())
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(list.Audiences, wanted); i >= 0 {
		return &list.Audiences[i], nil
	}
	return nil, nil
}
