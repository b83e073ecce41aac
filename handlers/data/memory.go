package data

import (
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/fault"
	view "rollcall/views/data"
	"rollcall/views/paths"
)

// Memory shows what the keys cost, and the progress of a long audit.
func (h *Handlers) Memory(c echo.Context) (err error) {
	var page view.MemoryPage
	if page.Question, err = h.BeginWithoutNames(c, &page.Asked); err != nil {
		return err
	}
	status, err := h.Service.WatchMemory(c.Request().Context(), page.Asked, false)
	if err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.Memory(&page))
	}
	page.Result, page.Failure, page.Running, page.Measured, page.Total = status.Result, status.Failure, status.Running, status.Done, status.Total
	if page.Running {
		c.Response().Header().Set("Refresh", refreshSeconds)
	} else if r := page.Result; r != nil && r.State == service.Complete && len(r.Groups)+len(r.Findings) == 0 && page.Asked.Match == "" {
		return h.RenderEmpty(c, page.Question)
	}
	return pages.Render(c, http.StatusOK, view.Memory(&page))
}

// AuditAgain starts a new audit.
func (h *Handlers) AuditAgain(c echo.Context) error {
	var request service.MemoryRequest
	if err := pages.BindForm(c, &request); err != nil {
		return err
	}
	if _, err := h.Service.WatchMemory(c.Request().Context(), request, true); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, h.Links.Ask(paths.Memory, &request))
}

// KeyFamily shows the largest keys of one family of an audit.
func (h *Handlers) KeyFamily(c echo.Context) (err error) {
	var page view.KeyFamilyPage
	if page.Question, err = h.BeginWithoutNames(c, &page.Asked); err != nil {
		return err
	}
	status, err := h.Service.WatchMemory(c.Request().Context(), page.Asked, false)
	if err != nil {
		return err
	}
	if status.Result == nil {
		return c.Redirect(http.StatusSeeOther, h.Links.Ask(paths.Memory, &page.Asked))
	}
	pattern, server := c.QueryParam("pattern"), c.QueryParam("server")
	find := func(pattern string) int {
		return slices.IndexFunc(status.Result.Groups, func(g service.KeyGroup) bool { return g.Pattern == pattern && g.Server == server })
	}
	at := find(pattern)
	if at < 0 {
		at = find(strings.TrimSpace(pattern))
	}
	if at < 0 {
		return fault.New(fault.NotFound, "the last audit found no keys like %.200q; choose a family on the Memory page", pattern)
	}
	page.Group = status.Result.Groups[at]
	if page.Keys, page.Notes, err = h.Service.LargestKeysWords(c.Request().Context(), page.Group); err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.KeyFamily(&page))
}

// Calculator compares the ways to store an event.
func (h *Handlers) Calculator(c echo.Context) (err error) {
	var page view.CalculatorPage
	if page.Question, err = h.BeginWithoutNames(c, &page.Asked); err != nil {
		return err
	}
	if page.Asked == (service.CalculatorRequest{}) {
		page.Asked = service.CalculatorRequest{Users: "1,000,000", Range: "100,000,000", Days: "30"}
	}
	page.Result, err = h.Service.Calculator(c.Request().Context(), page.Asked)
	return pages.RenderAnswer(c, &page.Question, page.Result, err, view.Calculator(&page))
}
