package team

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	"rollcall/service/fault"
	view "rollcall/views/team"
)

const linesPerPage = 50

// Activity shows one page of the activity log.
func (h *Handlers) Activity(c echo.Context) error {
	number, err := strconv.ParseUint(cmp.Or(c.QueryParam("page"), "1"), 10, 16)
	if err != nil || number == 0 {
		return fault.Invalid("page", "The log has no page %.40q; its pages are numbered from 1.", c.QueryParam("page"))
	}
	page := view.LogPage{Number: int(number)}
	if page.Lines, err = h.Accounts.Lines(c.Request().Context(), (page.Number-1)*linesPerPage, linesPerPage+1); err != nil {
		return err
	}
	if page.More = len(page.Lines) > linesPerPage; page.More {
		page.Lines = page.Lines[:linesPerPage]
	}
	if page.Frame, err = h.Frame(c); err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.Log(&page))
}
