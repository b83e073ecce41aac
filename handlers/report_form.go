package handlers

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"rollcall/service/account"
	"rollcall/service/fault"
	"rollcall/service/report"
	"rollcall/views"
	"rollcall/views/paths"
)

// NewReport shows the form that saves the question in the URL.
func (p *Pages) NewReport(c echo.Context) (err error) {
	question := report.Definition{Analysis: c.QueryParam("analysis"), Params: c.QueryParam("params")}
	if question.Analysis == "" {
		return p.done(c, paths.Trend, nil, "Ask a question here or on any other page, and choose “Save as report”.")
	}
	if _, err := question.Request(); err != nil {
		return err
	}
	page := views.ReportForm{Typed: views.TypeReport(report.Report{Definition: question})}
	if page.Frame, err = p.frame(c); err != nil {
		return err
	}
	return render(c, http.StatusOK, views.EditReport(&page))
}

// EditReport shows the form of a saved report. A question in the URL stands in for the saved one.
func (p *Pages) EditReport(c echo.Context) error {
	frame, saved, err := p.aboutReport(c)
	if err != nil {
		return err
	}
	page := views.ReportForm{Form: views.Form{Frame: frame}, Typed: views.TypeReport(saved), Saved: &saved}
	page.Typed.Params, page.Typed.Version = cmp.Or(c.QueryParam("params"), saved.Params), openedVersion(c, saved)
	return render(c, http.StatusOK, views.EditReport(&page))
}

// SaveReport saves a new report, or the one that the path names.
func (p *Pages) SaveReport(c echo.Context) (err error) {
	ctx, id := c.Request().Context(), c.Param("id")
	var page views.ReportForm
	if err := bindForm(c, &page.Typed); err != nil {
		return err
	}
	var saved report.Report
	definition, mistake := page.Typed.Definition()
	if mistake == nil && id == "" {
		saved, mistake = p.Reports.Create(ctx, Actor(c).String(), definition)
	} else if mistake == nil {
		saved, mistake = p.Reports.Update(ctx, Actor(c).String(), id, page.Typed.Version, definition)
	}
	if mistake == nil {
		return p.done(c, paths.Report(saved.ID), nil, "Saved.")
	}
	if page.Frame, err = p.frame(c); err != nil {
		return err
	}
	// The form of a report that has been deleted meanwhile keeps what was typed, as that of a new one.
	if page.Saved, err = p.reportIfAny(c, id); err != nil {
		return err
	}
	return redraw(c, &page.Problem, mistake, views.EditReport(&page))
}

// reopened is the report whose question an analysis's page is changing, with the version from which that began.
func (p *Pages) reopened(c echo.Context) (*report.Report, error) {
	if !Actor(c).Role.May(account.Edit) {
		return nil, nil
	}
	saved, err := p.reportIfAny(c, c.QueryParam(views.ReportParam))
	if saved != nil {
		saved.Version = openedVersion(c, *saved)
	}
	return saved, err
}

func (p *Pages) reportIfAny(c echo.Context, id string) (*report.Report, error) {
	if id == "" {
		return nil, nil
	}
	switch saved, err := p.Reports.Get(c.Request().Context(), id); {
	case err == nil:
		return &saved, nil
	case fault.From(err).Code == fault.NotFound:
		return nil, nil
	default:
		return nil, err
	}
}

func openedVersion(c echo.Context, saved report.Report) int {
	version, _ := strconv.Atoi(c.QueryParam(views.VersionParam)) // 0 if the URL has none
	return cmp.Or(version, saved.Version)
}
