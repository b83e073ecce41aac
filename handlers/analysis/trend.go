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

// trendPeriods is the longest history that a trend shows whole without being asked.
const trendPeriods = 90

// Trend shows some series through time.
func (h *Handlers) Trend(c echo.Context) (err error) {
	var page view.TrendPage
	if page.Question, err = h.BeginQuestion(c, &page.Asked); err != nil {
		return err
	}
	events := page.Names.Of(service.EventKind)
	if len(events) == 0 {
		return h.RenderEmpty(c, page.Question)
	}
	asked := &page.Asked
	asked.Queries = slices.DeleteFunc(asked.Queries, func(text string) bool { return strings.TrimSpace(text) == "" })
	if len(asked.Queries) == 0 {
		asked.Queries = []string{query.Quote(mainEvent(events).Name)}
	}
	fitChart(&asked.Split)
	unit, periods := period.Unit(asked.Unit), trendPeriods
	if unit == period.Hourly {
		periods = 1 // followData counts days
	}
	followData(&page.Question, &asked.Scope, strings.Join(asked.Queries, " or "), unit, periods)

	page.Result, err = h.Service.Trend(c.Request().Context(), page.Asked)
	return pages.RenderAnswer(c, &page.Question, page.Result, err, view.Trend(&page))
}

// fitChart keeps a split to as many values as a chart has colours, unless more were asked for.
func fitChart(split *service.Split) {
	if split.By == "" {
		split.Top = ""
	} else if split.Top == "" {
		split.Top = view.UsualTop
	}
}
