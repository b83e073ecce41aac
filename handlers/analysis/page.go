package analysis

import (
	"context"
	"maps"
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/internal/wording"
	"rollcall/service"
	view "rollcall/views/analysis"
)

// Page returns the handler of an analysis's page.
func (h *Handlers) Page(v *view.View) echo.HandlerFunc {
	return func(c echo.Context) error {
		params, err := handlers.Params(c)
		if err != nil {
			return err
		}
		hadMenus := view.ReadMetricMenus(params, wording.MetricParams...)
		hadMenus = view.ReadChosenValues(params) || hadMenus
		hadMenus = view.ReadCompareDay(params) || hadMenus
		if button := pressedButton(c); button != "" {
			return h.followButton(c, params, button)
		} else if hadMenus {
			return h.redirectToQuestion(c, params)
		}
		page := v.NewPage()
		question := page.Common()
		if *question, err = h.BeginQuestion(c, page.Request()); err != nil {
			return err
		}
		if !v.CanAnswer(question.Names) {
			return h.RenderEmpty(c, *question)
		}
		if respelt := question.Respelt(page.Request(), c.QueryParams()); len(respelt) > 0 {
			maps.Copy(params, respelt)
			return c.Redirect(http.StatusSeeOther, h.Links.To(c.Path(), params))
		}
		if v.Name == "overview" && c.QueryString() == "" {
			if question.Offer, err = h.FirstOffer(c); err != nil {
				return err
			}
		}
		question.Ignored = ignoredParams(c.QueryParams(), page)
		if audience, ok := page.(*view.AudiencePage); ok {
			return h.audience(c, audience)
		}
		return h.answer(c, page)
	}
}

// answer completes a page's question, asks it, and renders the page.
func (h *Handlers) answer(c echo.Context, page view.Page) error {
	if url := page.Redirect(); url != "" {
		return c.Redirect(http.StatusSeeOther, url)
	}
	if page.Suggest(); c.QueryParams().Has(view.AllDataParam) {
		return h.showAllData(c, page.Common())
	}
	if !page.Ready() {
		return pages.Render(c, http.StatusOK, view.Show(page))
	}
	result, err := h.ask(c.Request().Context(), page)
	if members, ok := page.(*view.MembersPage); ok && err == nil {
		service.AddNotes(members.Result, members.Ignored...) // it shows the notes of its list, not of its count
	} else if err == nil {
		service.AddNotes(result, page.Common().Ignored...)
	}
	return pages.RenderAnswer(c, page.Common(), result, err, view.Show(page))
}

// ask has the service answer a page's request, and gives the page the result.
// The pages that it names need more of the service than that one answer.
func (h *Handlers) ask(ctx context.Context, page view.Page) (result service.Result, err error) {
	request := page.Request()
	switch page := page.(type) {
	case *view.MembersPage:
		return h.members(ctx, page)
	case *view.AudiencePage:
		request = new(service.NarrowingRequest(page.Asked))
	case *view.UserPage:
		if page.Asked.ID, err = h.Service.TypedID(ctx, page.Asked.ID); err != nil {
			return nil, err
		}
	}
	if result, err = h.Service.Run(ctx, request); err == nil {
		page.SetResult(result)
	}
	return result, err
}
