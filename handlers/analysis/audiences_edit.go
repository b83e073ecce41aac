package analysis

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/message"
	view "rollcall/views/analysis"
	"rollcall/views/layout"
	"rollcall/views/paths"
)

// NewAudience shows the form of a new audience, with the query of the URL if it has one.
func (h *Handlers) NewAudience(c echo.Context) (err error) {
	var page view.AudienceForm
	page.Typed.Query = c.QueryParam("query")
	page.Typed.ReadDraft(c.QueryParams())
	if page.Frame, err = h.Frame(c); err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.EditAudience(&page))
}

// CreateAudience saves a new audience. If the name is another audience's, the form shows that one and offers to replace it.
func (h *Handlers) CreateAudience(c echo.Context) (err error) {
	var page view.AudienceForm
	if err := pages.BindForm(c, &page.Typed); err != nil {
		return err
	}
	if page.Frame, err = h.Frame(c); err != nil {
		return err
	}
	if page.Typed.Menus {
		return c.Redirect(http.StatusSeeOther, page.MenusURL())
	}
	name := strings.TrimSpace(page.Typed.Name)
	refusal := h.Service.CreateAudience(c.Request().Context(), page.Typed.Audience)
	if refusal == nil {
		return h.RedirectWithNotice(c, paths.Audiences, nil, message.New("Saved %s. Any question can now use its name.", name))
	}
	if fault.From(refusal).Code == fault.Conflict {
		if page.Theirs, err = h.savedAudience(c, name); err != nil {
			return err
		}
	}
	return pages.RenderMistake(c, &page.Problem, refusal, view.EditAudience(&page))
}

// EditAudience shows the form of a saved audience. A query in the URL stands in for the saved one.
func (h *Handlers) EditAudience(c echo.Context) error {
	page, err := h.audienceForm(c)
	if err != nil {
		return err
	}
	if page.Saved != nil {
		page.Typed = view.TypedAudience{Audience: page.Saved.Audience, Version: page.Saved.Version}
	}
	page.Typed.Query = cmp.Or(c.QueryParam("query"), page.Typed.Query)
	page.Typed.ReadDraft(c.QueryParams())
	switch {
	case page.Saved != nil:
		return pages.Render(c, http.StatusOK, view.EditAudience(page))
	case page.Typed.Query == "":
		return errNoAudience(c)
	}
	// It went while its query was in the menus, which can still be saved as a new one.
	page.Typed.Name = c.QueryParam("name")
	return pages.RenderMistake(c, &page.Problem, errNoAudience(c), view.EditAudience(page))
}

// UpdateAudience redefines a saved audience. It asks first if anything depends on it, and never replaces
// a definition that the editor has not seen.
func (h *Handlers) UpdateAudience(c echo.Context) error {
	ctx := c.Request().Context()
	page, err := h.audienceForm(c)
	if err != nil {
		return err
	}
	typed := &page.Typed
	if err := pages.BindForm(c, typed); err != nil {
		return err
	}
	if typed.Name = c.QueryParam("name"); typed.Menus {
		return c.Redirect(http.StatusSeeOther, page.MenusURL())
	}
	if page.Saved != nil {
		typed.Version = cmp.Or(typed.Version, page.Saved.Version)
	} else if typed.Version == "" {
		return errNoAudience(c)
	}
	affected, err := h.Reports.DependentsOfSaving(ctx, typed.Audience)
	if err != nil {
		return err
	}
	if current := page.Saved != nil && page.Saved.Version == typed.Version; current && !affected.None() && typed.Listed != layout.ListedDigest(affected) {
		if err := h.Service.CheckAudience(ctx, typed.Audience); err != nil {
			return pages.RenderMistake(c, &page.Problem, err, view.EditAudience(page))
		}
		page.Asking, page.Dependents = true, affected
		return pages.Render(c, http.StatusOK, view.EditAudience(page))
	}
	if err := h.Service.ReplaceAudience(ctx, typed.Audience, typed.Version); err != nil {
		return h.refuseUpdate(c, page, err)
	}
	return h.RedirectWithNotice(c, paths.Audiences, nil, pages.WithDependents(message.New("Saved %s.", typed.Name), affected))
}

// refuseUpdate shows the form again. If someone else came between, it shows what they left, and the next save is made from that.
func (h *Handlers) refuseUpdate(c echo.Context, page *view.AudienceForm, refusal error) (err error) {
	if fault.From(refusal).Field == "version" {
		if page.Saved, err = h.savedAudience(c, page.Typed.Name); err != nil {
			return err
		}
		if page.Saved != nil {
			page.Theirs, page.Typed.Version = page.Saved, page.Saved.Version
		} else if page.Theirs, err = h.findAudience(c, func(a service.SavedAudience) bool { return a.Version == page.Typed.Version }); err != nil {
			return err
		}
	}
	return pages.RenderMistake(c, &page.Problem, refusal, view.EditAudience(page))
}
