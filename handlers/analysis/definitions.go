package analysis

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service/account"
	"rollcall/service/fault"
	"rollcall/service/message"
	view "rollcall/views/analysis"
	"rollcall/views/layout"
)

// Definitions handles the pages of one kind of definition, a saved audience or a formula.
type Definitions[T any] struct {
	h        *Handlers
	kind     *view.DefinitionKind
	listPage func(layout.Frame, []view.Definition) templ.Component
	list     func(context.Context) ([]view.Definition, error)
	value    func(view.TypedDefinition) T
	saving   handlers.Saving[T]
	rename   func(ctx context.Context, by account.Actor, from, to string) error
	remove   func(ctx context.Context, by account.Actor, name string) error
}

// List lists the definitions.
func (d *Definitions[T]) List(c echo.Context) error {
	frame, err := d.h.Frame(c)
	if err != nil {
		return err
	}
	saved, err := d.list(c.Request().Context())
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, d.listPage(frame, saved))
}

// RenameForm asks for a definition's new name, and lists what will follow it.
func (d *Definitions[T]) RenameForm(c echo.Context) error {
	page, err := d.savedForm(c)
	if err != nil {
		return err
	}
	page.Typed.Name = page.Saved.Name
	return pages.Render(c, http.StatusOK, view.RenameDefinition(page))
}

// Rename renames a definition, also in all that uses it.
func (d *Definitions[T]) Rename(c echo.Context) error {
	var form struct {
		To string `form:"to"`
	}
	if err := pages.BindForm(c, &form); err != nil {
		return err
	}
	page, err := d.savedForm(c)
	if err != nil {
		return err
	}
	page.Typed.Name = form.To
	if err := d.rename(c.Request().Context(), handlers.Actor(c), page.Saved.Name, form.To); err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.RenameDefinition(page))
	}
	notice := message.New("Renamed %s to %s, also in all that is saved and uses it.", page.Saved.Name, strings.TrimSpace(form.To))
	return d.h.RedirectWithNotice(c, d.kind.List.Path, nil, notice)
}

// ConfirmDelete asks before a definition is deleted.
func (d *Definitions[T]) ConfirmDelete(c echo.Context) error {
	page, err := d.savedForm(c)
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.DeleteDefinition(page))
}

// Delete deletes a definition that no other one uses.
func (d *Definitions[T]) Delete(c echo.Context) error {
	page, err := d.savedForm(c)
	if err != nil {
		return err
	}
	if err = pages.CheckListed(c, page.Dependents); err == nil {
		err = d.remove(c.Request().Context(), handlers.Actor(c), page.Saved.Name)
	}
	if err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.DeleteDefinition(page))
	}
	return d.h.RedirectWithNotice(c, d.kind.List.Path, nil, pages.WithDependents(message.Sense("a title", "Deleted %s.", page.Saved.Name), page.Dependents))
}

// savedForm is form for a definition that must exist.
func (d *Definitions[T]) savedForm(c echo.Context) (*view.DefinitionForm, error) {
	page, err := d.form(c)
	if err == nil && page.Saved == nil {
		return nil, d.errNone(c)
	}
	return page, err
}

func (d *Definitions[T]) errNone(c echo.Context) error {
	return fault.New(fault.NotFound, "There is no saved %s named %.200q.", d.kind.Kind.Words(), c.QueryParam("name"))
}

func (d *Definitions[T]) blankForm(c echo.Context) (page *view.DefinitionForm, err error) {
	page = &view.DefinitionForm{Kind: d.kind}
	page.Frame, err = d.h.Frame(c)
	return page, err
}

// form begins a page about the definition that the URL names, if there is one.
func (d *Definitions[T]) form(c echo.Context) (*view.DefinitionForm, error) {
	page, err := d.blankForm(c)
	if err != nil {
		return nil, err
	}
	if page.Saved, err = d.named(c, c.QueryParam("name")); err != nil || page.Saved == nil {
		return page, err
	}
	page.Dependents, err = d.h.Reports.Dependents(c.Request().Context(), page.Saved.Name)
	return page, err
}

// named finds a definition by its name. It returns nil if there is none.
func (d *Definitions[T]) named(c echo.Context, name string) (*view.Definition, error) {
	return d.find(c, func(saved view.Definition) bool { return saved.Name == name })
}

func (d *Definitions[T]) find(c echo.Context, wanted func(view.Definition) bool) (*view.Definition, error) {
	saved, err := d.list(c.Request().Context())
	if i := slices.IndexFunc(saved, wanted); i >= 0 {
		return &saved[i], nil
	}
	return nil, err
}
