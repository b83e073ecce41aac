package saved

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service/message"
	"rollcall/service/report"
	"rollcall/views/analysis"
	"rollcall/views/layout"
	"rollcall/views/paths"
	view "rollcall/views/saved"
)

// NewReport shows the form that saves the question in the URL.
func (h *Handlers) NewReport(c echo.Context) (err error) {
	question := report.Definition{Analysis: c.QueryParam("analysis"), Params: c.QueryParam("params")}
	if question.Analysis == "" {
		return h.RedirectWithNotice(c, paths.Trend, nil, message.New("Ask a question here or on any other page, and choose “Save as report”."))
	}
	if _, err := question.Request(); err != nil {
		return err
	}
	page := view.ReportForm{Typed: view.TypeReport(report.Report{Definition: question})}
	page.Typed.Following = c.QueryParam(analysis.FollowingParam)
	if page.Frame, err = h.Frame(c); err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.EditReport(&page))
}

// EditReport shows the form of a saved report. A question in the URL stands in for the saved one.
func (h *Handlers) EditReport(c echo.Context) error {
	frame, saved, err := h.loadReport(c)
	if err != nil {
		return err
	}
	page := view.ReportForm{Form: layout.Form{Frame: frame}, Typed: view.TypeReport(saved), Saved: &saved}
	page.Typed.Params, page.Typed.Version = cmp.Or(c.QueryParam("params"), saved.Params), pages.OpenedVersion(c, saved)
	page.Typed.SameQuestion = page.Typed.Params == saved.Params
	asked, _ := url.ParseQuery(saved.Params) // saving encoded them
	page.Typed.FixedDates = view.FixedDates{Following: c.QueryParam(analysis.FollowingParam), Follow: asked.Get("to") == ""}
	if page.Exposure, err = h.Reports.Exposure(c.Request().Context(), view.ReportSubject(saved.ID)); err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.EditReport(&page))
}

// SaveReport saves a new report, or the one that the path names.
func (h *Handlers) SaveReport(c echo.Context) (err error) {
	ctx, id := c.Request().Context(), c.Param("id")
	var page view.ReportForm
	if err := pages.BindForm(c, &page.Typed); err != nil {
		return err
	}
	var saved report.Report
	definition, mistake := page.Typed.Definition()
	if mistake == nil && id == "" {
		saved, mistake = h.Reports.Create(ctx, handlers.Actor(c).String(), definition)
	} else if mistake == nil {
		saved, mistake = h.Reports.Update(ctx, handlers.Actor(c).String(), id, page.Typed.Seen(), definition)
	}
	if mistake == nil {
		return h.RedirectWithNotice(c, paths.Report(saved.ID), nil, message.New("Saved."))
	}
	if page.Frame, err = h.Frame(c); err != nil {
		return err
	}
	// If the report has been deleted meanwhile, the form keeps what was typed and offers to save a new one.
	if page.Saved, err = h.ReportIfAny(c, id); err != nil {
		return err
	}
	if page.Saved != nil {
		if page.Typed.SameQuestion { // it may have changed meanwhile, as when an audience is renamed
			page.Typed.Analysis, page.Typed.Params = page.Saved.Analysis, page.Saved.Params
		}
		if page.Exposure, err = h.Reports.Exposure(ctx, view.ReportSubject(id)); err != nil {
			return err
		}
	}
	return pages.RenderMistake(c, &page.Problem, mistake, view.EditReport(&page))
}
