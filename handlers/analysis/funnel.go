package analysis

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
	view "rollcall/views/analysis"
)

var (
	cartLike     = regexp.MustCompile(`(?i)(cart|basket|购物车|加购)$`)
	purchaseLike = regexp.MustCompile(`(?i)^(order|purchase|buy|pay|payment|下单|购买|支付)$`)
)

// Funnel shows how many users get from each step to the next.
func (h *Handlers) Funnel(c echo.Context) (err error) {
	var page view.FunnelPage
	if page.Question, err = h.BeginQuestion(c, &page.Asked); err != nil {
		return err
	}
	events := page.Names.Of(service.EventKind)
	if len(events) == 0 {
		return h.RenderEmpty(c, page.Question)
	}
	page.Asked.Steps = slices.DeleteFunc(page.Asked.Steps, func(step string) bool { return strings.TrimSpace(step) == "" })
	if len(page.Asked.Steps) == 0 {
		page.Asked.Steps = suggestSteps(events)
	}
	followData(&page.Question, &page.Asked.Scope, page.Asked.Steps[0], period.Daily, overviewDays)
	if len(page.Asked.Steps) < query.MinSteps {
		// A funnel that is still being built is no mistake.
		return pages.Render(c, http.StatusOK, view.Funnel(&page))
	}

	page.Result, err = h.Service.Funnel(c.Request().Context(), page.Asked)
	return pages.RenderAnswer(c, &page.Question, page.Result, err, view.Funnel(&page))
}

// suggestSteps follows users from signing up to buying, as far as the names tell.
// Failing that, it goes from the main event to any other.
func suggestSteps(events view.Names) (steps []string) {
	journey := []*regexp.Regexp{signUpLike, signInLike, cartLike, purchaseLike}
	for _, pattern := range journey {
		if event, ok := eventLike(events, pattern); ok {
			steps = append(steps, query.Quote(event.Name))
		}
	}
	if len(steps) == len(journey) {
		// Most products sign a new user in, which makes that a step that everyone passes.
		return slices.Delete(steps, 1, 2)
	}
	if len(steps) >= query.MinSteps {
		return steps
	}
	first := mainEvent(events).Name
	steps = []string{query.Quote(first)}
	if i := slices.IndexFunc(events, func(event service.Name) bool { return event.Name != first }); i >= 0 {
		steps = append(steps, query.Quote(events[i].Name))
	}
	return steps
}
