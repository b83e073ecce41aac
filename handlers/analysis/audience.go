package analysis

import (
	"context"
	"net/http"
	"net/url"
	"reflect"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/fault"
	view "rollcall/views/analysis"
	"rollcall/views/builder"
)

// audience brings the Audience page's menus and its query into step, and then answers it as any other page.
func (h *Handlers) audience(c echo.Context, page *view.AudiencePage) (err error) {
	ctx, params := c.Request().Context(), c.QueryParams()
	page.Editing, page.Draft = params.Get(view.EditingParam), params.Get(view.DraftParam)
	var mistake error
	if builder.Submitted(params) {
		page.Menus, err = builder.Decode(params, func(choice string) (builder.Row, error) {
			return h.addedRow(ctx, page.Question, choice)
		})
		if err != nil {
			return err
		}
		page.Menus.Fit(page.Names.Catalog())
		var textSaysAll bool
		if textSaysAll, mistake = h.chooseQuery(ctx, page, params); textSaysAll {
			return c.Redirect(http.StatusSeeOther, page.URL())
		}
	} else {
		if page.Asked.Query == "" {
			if page.Asked.Query, err = page.FirstQuery(); err != nil {
				return err
			}
		}
		page.Menus = builder.Read(page.Asked.Query, page.Names.Catalog())
	}
	if mistake != nil {
		return pages.RenderMistake(c, &page.Problem, mistake, view.Show(page))
	}
	return h.answer(c, page)
}

// chooseQuery takes the page's query from whichever of its menus and its text was changed, whatever button was pressed.
// It reports whether the text can stand for the menus in the URL. It cannot for a group that is not yet filled.
func (h *Handlers) chooseQuery(ctx context.Context, page *view.AudiencePage, params url.Values) (textSaysAll bool, mistake error) {
	menusChanged, textChanged := builder.Changed(params, page.Menus, page.Asked.Query)
	if params.Has(view.DisagreeParam) { // only the button beside one of the two gives up the other
		menusChanged, textChanged = !params.Has(view.RunTextParam), !params.Has(view.RunMenusParam)
	}
	switch {
	case menusChanged && textChanged:
		page.Disagree = true
		return false, fault.Invalid("q", "the menus and this text were both changed; choose Count to use the menus, or Run query to use the text")
	case textChanged, !menusChanged && params.Has(view.RunTextParam):
		if strings.TrimSpace(page.Asked.Query) == "" {
			return false, fault.Invalid("q", "type a query, or choose Count to use the menus")
		}
		return true, nil
	}
	text, mistake := page.Menus.Query()
	ask := func(text string) error {
		_, err := h.Service.Count(ctx, service.CountRequest{Query: text})
		return err
	}
	if mistake == nil {
		mistake = page.Menus.CheckNames(page.Names.Catalog(), ask)
	}
	if mistake == nil {
		mistake = page.Menus.CheckProperties(page.PropertyValues, ask)
	}
	if mistake != nil {
		return false, mistake
	}
	page.Asked.Query = text
	return reflect.DeepEqual(page.Menus, builder.Read(text, page.Names.Catalog())), nil
}
