package handlers

import (
	"github.com/labstack/echo/v4"

	"rollcall/views"
)

// Memory shows what the keys cost.
func (p *Pages) Memory(c echo.Context) (err error) {
	var page views.MemoryPage
	if page.Question, err = p.begin(c, &page.Asked); err != nil {
		return err
	}
	page.Result, err = p.Service.Memory(c.Request().Context(), page.Asked)
	if err == nil && len(page.Result.Groups)+len(page.Result.Findings) == 0 && page.Asked.Match == "" {
		return p.empty(c, page.Question)
	}
	return answer(c, &page.Question, page.Result, err, views.Memory(&page))
}
