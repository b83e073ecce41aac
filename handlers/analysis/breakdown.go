package analysis

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
	view "rollcall/views/analysis"
	"rollcall/views/paths"
)

// Breakdown divides the users of a query among values, or ranks a family.
func (h *Handlers) Breakdown(c echo.Context) (err error) {
	var page view.BreakdownPage
	if page.Question, err = h.BeginQuestion(c, &page.Asked); err != nil {
		return err
	}
	if len(page.Names) == 0 {
		return h.RenderEmpty(c, page.Question)
	}
	for i, by := range page.Asked.By {
		if _, named := page.Names.Find(by); !named && slices.Contains(page.Names.Families(), by) {
			// A family in the menu stands for both q and by, which is what a URL keeps.
			page.Asked.Query, page.Asked.By[i] = by, service.ByName
			return c.Redirect(http.StatusSeeOther, page.Again(paths.Breakdown, service.Params(&page.Asked)))
		}
	}
	opening := page.Asked.Query == ""
	suggestBreakdown(&page.Asked, page.Names)
	if len(page.Asked.By) == 0 {
		return pages.Render(c, http.StatusOK, view.Indivisible(page.Frame))
	}
	followData(&page.Question, &page.Asked.Scope, page.Asked.Query, period.Daily, overviewDays)
	if opening && page.Asked.From == "" && page.Asked.To == "" {
		// The analysis defaults to today alone, which is nearly empty each morning.
		page.Asked.From, page.Typed.From = "today-29d", "today-29d"
	}

	page.Result, err = h.Service.Breakdown(c.Request().Context(), page.Asked)
	return pages.RenderAnswer(c, &page.Question, page.Result, err, view.Breakdown(&page))
}

// suggestBreakdown divides the main event by the first dimension, or else ranks the first family.
func suggestBreakdown(request *service.BreakdownRequest, names view.Names) {
	families := names.Families()
	if len(request.By) == 0 {
		if dimensions := names.Of(service.DimensionKind); len(dimensions) > 0 {
			request.By = []string{dimensions[0].Name}
		} else if len(families) > 0 {
			request.By = []string{service.ByName}
		}
	}
	switch events := names.Of(service.EventKind); {
	case request.Query != "":
	case len(families) > 0 && slices.Contains(request.By, service.ByName):
		// Ranked events, such as pages, say more than ranked tags.
		request.Query = append(events.Families(), families...)[0]
	case len(events) > 0:
		request.Query = query.Quote(mainEvent(events).Name)
	default:
		request.Query = query.All{}.String()
	}
}
