package api

import (
	"context"
	"net/http"
	"reflect"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/locale"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/report"
)

// maxReportBody holds the longest parameters, even with every character escaped.
const maxReportBody = 512_000

type reportSearch struct {
	Words string `form:"q,omitempty" help:"Words that the title, description, question or author must have."`
}

type reportList struct {
	Reports []report.Report `json:"reports"`
}

func (a *API) reports(ctx context.Context, search reportSearch) (reportList, error) {
	found, err := a.Reports.Search(ctx, search.Words)
	return reportList{append([]report.Report{}, found...)}, err
}

// reportDefinition is a report.Definition whose description may be left out.
type reportDefinition struct {
	Title       string           `json:"title"`
	Description string           `json:"description,omitempty"`
	Analysis    string           `json:"analysis"`
	Params      string           `json:"params"`
	Schedule    *report.Schedule `json:"schedule,omitempty"`
}

func (d reportDefinition) definition() report.Definition {
	return report.Definition{Heading: report.Heading{Title: d.Title, Description: d.Description}, Analysis: d.Analysis, Params: d.Params, Schedule: d.Schedule}
}

func (a *API) createReport(ctx context.Context, d reportDefinition) (report.Report, error) {
	return a.Reports.Create(ctx, handlers.ActorOf(ctx).String(), d.definition())
}

type reportUpdate struct {
	replacement
	reportDefinition
}

// updatedReport is a report as it was saved, with a note if a live link shows the change.
type updatedReport struct {
	report.Report
	Notes []string `json:"notes,omitempty"`
}

func (a *API) updateReport(ctx context.Context, u reportUpdate) (updated updatedReport, err error) {
	if err := u.check(); err != nil {
		return updated, err
	}
	if updated.Notes, err = a.publicNotes(ctx, report.Subject{Kind: report.ReportKind, ID: u.ID}); err == nil {
		updated.Report, err = a.Reports.Update(ctx, handlers.ActorOf(ctx).String(), u.ID, u.Version, u.definition())
	}
	return updated, err
}

// publicNotes says which live links show a report or a dashboard.
func (a *API) publicNotes(ctx context.Context, subject report.Subject) (notes []string, err error) {
	exposure, err := a.Reports.Exposure(ctx, subject)
	for _, note := range exposure.Notes() {
		notes = append(notes, locale.Of(ctx).Say(note))
	}
	return notes, err
}

func (a *API) deleteReport(ctx context.Context, saved savedID) error {
	_, err := a.Acts.DeleteReport(ctx, handlers.ActorOf(ctx), saved.ID)
	return err
}

func (a *API) runs(ctx context.Context, saved savedID) (report.History, error) {
	if _, err := a.Reports.Get(ctx, saved.ID); err != nil {
		return report.History{}, err
	}
	return a.Reports.History(ctx, saved.ID)
}

// answeredReport is a report with its result, or with the failure that kept it from having one.
type answeredReport struct {
	report.Report
	Computed time.Time      `json:"computed"`
	Result   service.Result `json:"result,omitempty"`
	Failure  *fault.Error   `json:"failure,omitempty"`
}

func withAnswer(a report.Answer) answeredReport {
	return answeredReport{a.Report, a.Computed, a.Result, a.Failure}
}

func (a *API) liveAnswer(c echo.Context) (report.Answer, error) {
	saved, err := a.Reports.Get(c.Request().Context(), c.Param("id"))
	if err != nil {
		return report.Answer{}, err
	}
	return a.Reports.Answer(c.Request().Context(), saved), nil
}

func (a *API) frozenAnswer(c echo.Context) (report.Answer, error) {
	scheduled, err := handlers.ScheduledTime(c)
	if err != nil {
		return report.Answer{}, err
	}
	return a.Reports.RunAnswer(c.Request().Context(), c.Param("id"), scheduled)
}

// reportQuery sends a report with its answer as JSON, or the answer alone as a file. A report whose question no
// longer works is still sent as JSON, since its version is needed to mend it.
func reportQuery(find func(echo.Context) (report.Answer, error)) Operation {
	return Operation{answer: reflect.TypeFor[answeredReport](), files: handlers.TableFormats, Handle: func(c echo.Context) error {
		var asked struct {
			Format string `form:"format"`
		}
		if err := bindOwnParams(c, &asked); err != nil {
			return err
		}
		format := service.ExportFormat(asked.Format)
		isFile := slices.Contains(handlers.TableFormats, format)
		if !isFile && asked.Format != "" && asked.Format != jsonFormat {
			return fault.Invalid("format", "%.40q is not a format of a report; use json, csv or xlsx", asked.Format)
		}
		answer, err := find(c)
		switch {
		case err != nil:
			return err
		case answer.Failure != nil && (isFile || !answer.Failure.Code.BadInput()):
			return answer.Failure
		case isFile:
			return handlers.SendAnswer(c, format, answer, answer.Result.Summary())
		default:
			return sendJSON(c, http.StatusOK, withAnswer(answer))
		}
	}}
}
