package handlers

import (
	"context"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"rollcall/service/account"
	"rollcall/service/fault"
	"rollcall/service/report"
	"rollcall/views"
	"rollcall/views/paths"
)

// ListReports lists the saved reports, or those that a search finds.
func (p *Pages) ListReports(c echo.Context) (err error) {
	ctx, page := c.Request().Context(), views.ReportsPage{Search: c.QueryParam("q")}
	if page.Frame, err = p.frame(c); err != nil {
		return err
	}
	if page.Reports, err = p.Reports.Search(ctx, page.Search); err != nil {
		return err
	}
	if page.Failures, err = p.Reports.Failures(ctx); err != nil {
		return err
	}
	return render(c, http.StatusOK, views.Reports(&page))
}

// Report answers a saved report, and lists its runs.
func (p *Pages) Report(c echo.Context) error {
	frame, saved, err := p.aboutReport(c)
	if err != nil {
		return err
	}
	history, err := p.Reports.History(c.Request().Context(), saved.ID)
	if err != nil {
		return err
	}
	page := views.ReportPage{Frame: frame, Answer: p.Reports.Answer(c.Request().Context(), saved), History: history}
	noteFreshness(c, &page.Frame, page.Answer.Result)
	return render(c, http.StatusOK, views.Report(&page))
}

// ReportRun shows the frozen answer of one run.
func (p *Pages) ReportRun(c echo.Context) error {
	frame, saved, err := p.aboutReport(c)
	if err != nil {
		return err
	}
	scheduled, err := RunTime(c)
	if err != nil {
		return err
	}
	frozen, err := p.Reports.RunAnswer(c.Request().Context(), saved.ID, scheduled)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.ReportRun(frame, frozen, scheduled))
}

// RunTime reads the part of a path that names a run.
func RunTime(c echo.Context) (int64, error) {
	scheduled, err := strconv.ParseInt(c.Param("scheduled"), 10, 64)
	if err != nil {
		return 0, fault.New(fault.NotFound, "there is no such run; a run is named by its scheduled time, in Unix seconds")
	}
	return scheduled, nil
}

// CopyReport saves a report again.
func (p *Pages) CopyReport(c echo.Context) error {
	copied, err := p.Reports.Copy(c.Request().Context(), Actor(c).String(), c.Param("id"))
	if err != nil {
		return err
	}
	return p.done(c, paths.Report(copied.ID), nil, "This is the copy. It has no schedule and no share links.")
}

// ConfirmDeleteReport asks before a report is deleted.
func (p *Pages) ConfirmDeleteReport(c echo.Context) error {
	frame, saved, err := p.aboutReport(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.DeleteReport(frame, saved))
}

// DeleteReport deletes a report.
func (p *Pages) DeleteReport(c echo.Context) error {
	title, err := RemoveReport(c.Request().Context(), p.Reports, p.Accounts, c.Param("id"))
	if err != nil {
		return err
	}
	return p.done(c, paths.Reports, nil, "Deleted "+title+".")
}

// RemoveReport deletes a report and logs that.
func RemoveReport(ctx context.Context, reports *report.Reports, accounts *account.Accounts, id string) (title string, err error) {
	saved, err := reports.Get(ctx, id)
	if err != nil {
		return "", err
	}
	if err := reports.Delete(ctx, id); err != nil {
		return "", err
	}
	return saved.Title, Log(ctx, accounts, account.Deleted, "the report "+saved.Title)
}

// aboutReport begins a page about the report that the path names.
func (p *Pages) aboutReport(c echo.Context) (frame views.Frame, saved report.Report, err error) {
	if saved, err = p.Reports.Get(c.Request().Context(), c.Param("id")); err == nil {
		frame, err = p.frame(c)
	}
	return frame, saved, err
}
