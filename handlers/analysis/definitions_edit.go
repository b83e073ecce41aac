package analysis

import (
	"cmp"
	"maps"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/message"
	view "rollcall/views/analysis"
	"rollcall/views/layout"
)

// New shows the form of a new definition, with the text of the URL if it has one.
func (d *Definitions[T]) New(c echo.Context) error {
	page, err := d.blankForm(c)
	if err != nil {
		return err
	}
	page.Typed.Text = c.QueryParam(d.kind.Param)
	page.Typed.ReadDraft(c.QueryParams())
	return d.show(c, page, nil)
}

// Create saves a new definition. If the name is another's, the form shows that one and offers to replace it.
func (d *Definitions[T]) Create(c echo.Context) error {
	page, err := d.blankForm(c)
	if err != nil {
		return err
	}
	if err := d.read(c, &page.Typed); err != nil {
		return err
	}
	if page.Typed.Menus {
		return c.Redirect(http.StatusSeeOther, page.MenusURL())
	}
	name := strings.TrimSpace(page.Typed.Name)
	refusal := d.saving.Create(c.Request().Context(), d.value(page.Typed))
	if refusal == nil {
		return d.h.RedirectWithNotice(c, d.kind.List.Path, nil, message.New("Saved %s. Any question can now use its name.", name))
	}
	if fault.From(refusal).Code == fault.Conflict {
		if page.Theirs, err = d.named(c, name); err != nil {
			return err
		}
	}
	return d.show(c, page, refusal)
}

// Edit shows the form of a saved definition. A text in the URL stands in for the saved one.
func (d *Definitions[T]) Edit(c echo.Context) error {
	page, err := d.form(c)
	if err != nil {
		return err
	}
	if page.Saved != nil {
		page.Typed = view.TypedDefinition{Name: page.Saved.Name, Text: page.Saved.Text, Description: page.Saved.Description, Version: page.Saved.Version}
	}
	page.Typed.Text = cmp.Or(c.QueryParam(d.kind.Param), page.Typed.Text)
	page.Typed.ReadDraft(c.QueryParams())
	switch {
	case page.Saved != nil:
		return d.show(c, page, nil)
	case page.Typed.Text == "":
		return d.errNone(c)
	}
	// It went while its text was in the menus, which can still be saved as a new one.
	page.Typed.Name = c.QueryParam("name")
	return d.show(c, page, d.errNone(c))
}

// Update changes a saved definition. It asks first if anything depends on it, and never replaces
// a definition that the editor has not seen.
func (d *Definitions[T]) Update(c echo.Context) error {
	ctx := c.Request().Context()
	page, err := d.form(c)
	if err != nil {
		return err
	}
	typed := &page.Typed
	if err := d.read(c, typed); err != nil {
		return err
	}
	if typed.Name = c.QueryParam("name"); typed.Menus {
		return c.Redirect(http.StatusSeeOther, page.MenusURL())
	}
	if page.Saved != nil {
		typed.Version = cmp.Or(typed.Version, page.Saved.Version)
	} else if typed.Version == "" {
		return d.errNone(c)
	}
	affected, err := d.saving.Affected(ctx, d.value(*typed))
	if err != nil {
		return err
	}
	if current := page.Saved != nil && page.Saved.Version == typed.Version; current && !affected.None() && typed.Listed != layout.ListedDigest(affected) {
		if err := d.saving.Check(ctx, d.value(*typed)); err != nil {
			return d.show(c, page, err)
		}
		page.Asking, page.Dependents = true, affected
		return d.show(c, page, nil)
	}
	if err := d.saving.Replace(ctx, d.value(*typed), typed.Version); err != nil {
		return d.refuseUpdate(c, page, err)
	}
	return d.h.RedirectWithNotice(c, d.kind.List.Path, nil, pages.WithDependents(message.New("Saved %s.", typed.Name), affected))
}

// refuseUpdate shows the form again. If someone else came between, it shows what they left, and the next save is made from that.
func (d *Definitions[T]) refuseUpdate(c echo.Context, page *view.DefinitionForm, refusal error) (err error) {
	if fault.From(refusal).Field == "version" {
		if page.Saved, err = d.named(c, page.Typed.Name); err != nil {
			return err
		}
		if page.Saved != nil {
			page.Theirs, page.Typed.Version = page.Saved, page.Saved.Version
		} else if page.Theirs, err = d.find(c, func(saved view.Definition) bool { return saved.Version == page.Typed.Version }); err != nil {
			return err
		}
	}
	return d.show(c, page, refusal)
}

// read takes in a posted form.
func (d *Definitions[T]) read(c echo.Context, typed *view.TypedDefinition) error {
	if err := pages.BindForm(c, typed); err != nil {
		return err
	}
	form := maps.Clone(c.Request().PostForm)
	view.ReadMetricMenus(form, d.kind.Param)
	typed.Text, typed.Menus = form.Get(d.kind.Param), typed.Menus || c.QueryParams().Has(view.MenusParam)
	return nil
}

// show renders the form, with the reason why it was refused unless that is nil.
func (d *Definitions[T]) show(c echo.Context, page *view.DefinitionForm, refusal error) error {
	if d.kind.Kind == service.FormulaKind {
		if err := d.h.FindNames(c, &page.Question, view.MetricMentions(page.Typed.Text)); err != nil {
			return err
		}
	}
	if refusal != nil {
		return pages.RenderMistake(c, &page.Problem, refusal, view.EditDefinition(page))
	}
	return pages.Render(c, http.StatusOK, view.EditDefinition(page))
}
