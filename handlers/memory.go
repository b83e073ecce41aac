package handlers

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/views"
	"rollcall/views/paths"
)

// Memory shows what the keys cost, and the progress of a long audit.
func (p *Pages) Memory(c echo.Context) (err error) {
	var page views.MemoryPage
	if page.Question, err = p.begin(c, &page.Asked); err != nil {
		return err
	}
	status, err := p.Service.WatchMemory(c.Request().Context(), page.Asked, false)
	if err != nil {
		return redraw(c, &page.Problem, err, views.Memory(&page))
	}
	page.Result, page.Failure, page.Running, page.Measured, page.Total = status.Result, status.Failure, status.Running, status.Done, status.Total
	if page.Running {
		c.Response().Header().Set("Refresh", refreshSeconds)
	} else if r := page.Result; r != nil && r.State == service.Complete && len(r.Groups)+len(r.Findings) == 0 && page.Asked.Match == "" {
		return p.empty(c, page.Question)
	}
	return render(c, http.StatusOK, views.Memory(&page))
}

// AuditAgain starts a new audit.
func (p *Pages) AuditAgain(c echo.Context) error {
	var request service.MemoryRequest
	if err := bindForm(c, &request); err != nil {
		return err
	}
	if _, err := p.Service.WatchMemory(c.Request().Context(), request, true); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, p.Links.Ask(paths.Memory, &request))
}

// KeyFamily shows the largest keys of one family of an audit.
func (p *Pages) KeyFamily(c echo.Context) (err error) {
	var page views.KeyFamilyPage
	if page.Question, err = p.begin(c, &page.Asked); err != nil {
		return err
	}
	status, err := p.Service.WatchMemory(c.Request().Context(), page.Asked, false)
	if err != nil {
		return err
	}
	if status.Result == nil {
		return c.Redirect(http.StatusSeeOther, p.Links.Ask(paths.Memory, &page.Asked))
	}
	pattern, server := c.QueryParam("pattern"), c.QueryParam("server")
	at := slices.IndexFunc(status.Result.Groups, func(g service.KeyGroup) bool { return g.Pattern == pattern && g.Server == server })
	if at < 0 {
		return fault.New(fault.NotFound, "the last audit found no keys like %.200q; choose a family on the Memory page", pattern)
	}
	page.Group = status.Result.Groups[at]
	if page.Keys, page.Notes, err = p.Service.LargestKeys(c.Request().Context(), page.Group); err != nil {
		return err
	}
	return render(c, http.StatusOK, views.KeyFamily(&page))
}

// Calculator compares the ways to store an event.
func (p *Pages) Calculator(c echo.Context) (err error) {
	var page views.CalculatorPage
	if page.Question, err = p.begin(c, &page.Asked); err != nil {
		return err
	}
	if page.Asked == (service.CalculatorRequest{}) {
		page.Asked = service.CalculatorRequest{Users: "1,000,000", Range: "100,000,000", Days: "30"}
	}
	page.Result, err = p.Service.Calculator(c.Request().Context(), page.Asked)
	return answer(c, &page.Question, page.Result, err, views.Calculator(&page))
}
