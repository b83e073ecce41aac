package analysis

import (
	"cmp"
	"context"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/period"
	view "rollcall/views/analysis"
)

// membersPerPage is as many ids as fit a screen or two.
const membersPerPage = "120"

// Members counts a query, lists its users a page at a time, and offers them all as files.
func (h *Handlers) Members(c echo.Context) (err error) {
	ctx := c.Request().Context()
	var page view.MembersPage
	if page.Question, err = h.BeginQuestion(c, &page.Asked); err != nil {
		return err
	}
	if len(page.Names) == 0 {
		return h.RenderEmpty(c, page.Question)
	}
	page.Asked.Query = cmp.Or(page.Asked.Query, "all")
	followData(&page.Question, &page.Asked.Scope, page.Asked.Query, period.Daily, overviewDays)

	if page.Count, err = h.Service.Count(ctx, page.Who()); err == nil {
		err = h.listMembers(ctx, &page)
	}
	return pages.RenderAnswer(c, &page.Question, page.Count, err, view.Members(&page))
}

func (h *Handlers) listMembers(ctx context.Context, page *view.MembersPage) error {
	request := page.Asked
	request.Limit = cmp.Or(request.Limit, membersPerPage)
	result, err := h.Acts.Members(ctx, handlers.ActorOf(ctx), request, "a page")
	if err != nil {
		return err
	}
	page.Result, page.Downloads = result, view.Downloads()
	if request.Partial {
		export, err := h.Service.Export(ctx, page.Whole(), string(service.TextFormat))
		if err != nil {
			return err
		}
		page.Omitted = export.Omitted
	}
	// A browser shows no reason for a download that fails, so the page finds it first.
	for i, download := range page.Downloads {
		if !download.Format.Bitmap() {
			continue
		}
		if _, err := h.Service.Export(ctx, page.Whole(), string(download.Format)); err != nil {
			refusal := fault.From(err)
			if refusal.Field != "format" {
				return err
			}
			page.Downloads[i].Refusal = refusal.Message
		}
	}
	return nil
}
