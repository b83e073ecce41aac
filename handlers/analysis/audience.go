package analysis

import (
	"net/http"
	"reflect"

	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	view "rollcall/views/analysis"
	"rollcall/views/builder"
)

// audience brings the Audience page's menus and its query into step, and then answers it as any other page.
func (h *Handlers) audience(c echo.Context, page *view.AudiencePage) (err error) {
	ctx := c.Request().Context()
	page.Editing = c.QueryParam(view.EditingParam)
	var mistake error
	if builder.Submitted(c.QueryParams()) {
		page.Menus, err = builder.Decode(c.QueryParams(), func(choice string) (builder.Row, error) {
			return h.addedRow(ctx, page.Question, choice)
		})
		if err != nil {
			return err
		}
		// A URL keeps q in place of the menus, unless that would lose some, as it would a group not yet filled.
		page.Asked.Query, mistake = page.Menus.Query()
		if mistake == nil && reflect.DeepEqual(page.Menus, builder.Read(page.Asked.Query, page.Names.Kinds())) {
			return c.Redirect(http.StatusSeeOther, page.URL())
		}
	} else {
		if page.Asked.Query == "" {
			if page.Asked.Query, err = page.FirstQuery(); err != nil {
				return err
			}
		}
		page.Menus = builder.Read(page.Asked.Query, page.Names.Kinds())
	}
	if err := h.addValues(ctx, page.DimensionValues, page.Menus.Rows); err != nil {
		return err
	}
	if mistake != nil {
		return pages.RenderMistake(c, &page.Problem, mistake, view.Show(page))
	}
	return h.answer(c, page)
}
