package analysis

import (
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
	view "rollcall/views/analysis"
)

// Overlap shows who is in each combination of two or three sets.
func (h *Handlers) Overlap(c echo.Context) (err error) {
	var page view.OverlapPage
	if page.Question, err = h.BeginQuestion(c, &page.Asked); err != nil {
		return err
	}
	if len(page.Names) == 0 {
		return h.RenderEmpty(c, page.Question)
	}
	page.Asked.Queries = slices.DeleteFunc(page.Asked.Queries, func(text string) bool { return strings.TrimSpace(text) == "" })
	// A first question takes in a month, since few users do two things on one day.
	first := len(page.Asked.Queries) == 0 && page.Typed.From == "" && page.Typed.To == ""
	for _, text := range suggestSets(page.Names) {
		if len(page.Asked.Queries) < 2 && !slices.Contains(page.Asked.Queries, text) {
			page.Asked.Queries = append(page.Asked.Queries, text)
		}
	}
	followData(&page.Question, &page.Asked.Scope, strings.Join(page.Asked.Queries, " or "), period.Daily, overviewDays)
	if first && page.Asked.To == "" {
		page.Asked.From, page.Typed.From = "today-29d", "today-29d"
	}

	page.Result, err = h.Service.Overlap(c.Request().Context(), page.Asked)
	return pages.RenderAnswer(c, &page.Question, page.Result, err, view.Overlap(&page))
}

// suggestSets lists what is worth comparing, the best first. It has at least two.
func suggestSets(names view.Names) (sets []string) {
	events := names.Of(service.EventKind)
	if len(events) > 0 {
		sets = append(sets, query.Quote(mainEvent(events).Name))
	}
	for _, name := range slices.Concat(names.Of(service.AudienceKind), names.Of(service.TagKind), events) {
		sets = append(sets, query.Quote(name.Name))
	}
	for _, dimension := range names.Of(service.DimensionKind) {
		sets = append(sets, query.Has{Dimension: dimension.Name}.String())
	}
	return append(sets, query.All{}.String())
}
