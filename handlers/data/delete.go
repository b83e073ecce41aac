package data

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/message"
	view "rollcall/views/data"
	"rollcall/views/paths"
)

// DeleteName shows what deleting a name would remove and break, and deletes it when that page is posted.
func (h *Handlers) DeleteName(c echo.Context) error {
	ctx := c.Request().Context()
	page, err := h.namePage(c)
	if err != nil {
		return err
	}
	name := page.Held.Name.Name
	dependents, err := h.Reports.Dependents(ctx, name)
	if err != nil {
		return err
	}
	outdated := pages.CheckListed(c, dependents)
	confirmed := isConfirmed(c) && outdated == nil
	var what message.Message
	if confirmed {
		what, err = h.Acts.Delete(ctx, handlers.Actor(c), name)
	} else {
		what, err = h.Service.DescribeDeleteWords(ctx, name)
	}
	switch {
	case err != nil && len(dependents.Audiences)+len(dependents.Formulas) > 0:
		return pages.RenderMistake(c, &page.Problem, err, view.NameInUse(page, dependents))
	case err != nil:
		return pages.RenderMistake(c, &page.Problem, err, view.Name(page))
	case confirmed:
		return h.RedirectWithNotice(c, paths.Data, nil, pages.WithDependents(message.New("Deleted %s.", what), dependents))
	case outdated != nil:
		return pages.RenderMistake(c, &page.Problem, outdated, view.ConfirmDeleteName(page, what, dependents))
	}
	return pages.Render(c, http.StatusOK, view.ConfirmDeleteName(page, what, dependents))
}

// DeleteDays shows which days of an event the range in the URL would remove, and deletes them when that page is
// posted.
func (h *Handlers) DeleteDays(c echo.Context) error {
	ctx := c.Request().Context()
	page, err := h.namePage(c)
	if err != nil {
		return err
	}
	page.Days = service.DayRange{Event: page.Held.Name.Name, From: c.QueryParam("from"), To: c.QueryParam("to")}
	if isConfirmed(c) {
		what, err := h.Acts.DeleteDays(ctx, handlers.Actor(c), page.Days)
		if err != nil {
			return pages.RenderMistake(c, &page.Problem, err, view.Name(page))
		}
		return h.redirectToName(c, page.Days.Event, message.New("Deleted %s.", what))
	}
	days, err := h.Service.StoredDays(ctx, page.Days)
	if err == nil && len(days) == 0 {
		err = fault.Invalid("from", "those days have already expired or been deleted")
	}
	if err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.Name(page))
	}
	// The form posts the very days that were shown: after midnight, yesterday is another day.
	page.Days.From, page.Days.To = days[0].String(), days[len(days)-1].String()
	what, err := h.Service.DescribeDeleteDaysWords(ctx, page.Days)
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.ConfirmDeleteDays(page, what))
}

// isConfirmed tells the two requests of a page that asks first apart: a GET shows the question, and a POST agrees.
func isConfirmed(c echo.Context) bool { return c.Request().Method == http.MethodPost }
