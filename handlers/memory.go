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
	status, err := settle(&page.Question, page.Result, err)
	if err != nil {
		return err
	}
	return render(c, status, views.Memory(page))
}
