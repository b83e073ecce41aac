package data

import (
	"cmp"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/importer"
	"rollcall/upload"
	view "rollcall/views/data"
	"rollcall/views/layout"
	"rollcall/views/paths"
)

// refreshSeconds is how often a browser reloads the progress of an import.
const refreshSeconds = "1"

// ShowUpload shows an upload's preview, its progress or its summary.
func (h *Handlers) ShowUpload(c echo.Context) error {
	held, file, err := h.Uploads.Open(h.ownUpload(c))
	if err != nil {
		return err
	}
	frame, err := h.Frame(c)
	switch {
	case err != nil:
		return err
	case held.Stage == upload.Done:
		return pages.Render(c, http.StatusOK, view.ImportSummary(frame, held))
	case held.Stage.Running():
		c.Response().Header().Set("Refresh", refreshSeconds)
		return pages.Render(c, http.StatusOK, view.ImportProgress(frame, held))
	}

	page := view.ImportPreview{Form: layout.Form{Frame: frame}, Upload: held}
	params, err := handlers.Params(c)
	if err != nil {
		return err
	}
	// With no choices in the URL, the page is that of the last import.
	if page.Ended = len(params) == 0 && held.Err != nil; page.Ended {
		params, _ = url.ParseQuery(held.Form) // StartImport encoded it
	}
	if err := service.Bind(&page.Choices, params); err != nil {
		return err
	}
	if _, err := h.preview(c, &page, file); err != nil {
		return err
	}
	if page.Ended && held.Stage == upload.Failed {
		page.Blame(handlers.Explain(held.Err, c.Request()).Shown)
	}
	// Choices that are still open are the page's usual state, and no failure.
	return pages.Render(c, http.StatusOK, view.PreviewImport(&page))
}

// StartImport begins to import an upload, and leads to its progress.
func (h *Handlers) StartImport(c echo.Context) (err error) {
	var page view.ImportPreview
	if err := pages.BindForm(c, &page.Choices); err != nil {
		return err
	}
	var file *io.SectionReader
	if page.Upload, file, err = h.Uploads.Open(h.ownUpload(c)); err != nil {
		return err
	}
	if page.Upload.Stage == upload.Done || page.Upload.Stage.Running() {
		return h.toUpload(c)
	}
	complete, err := h.preview(c, &page, file)
	if err != nil {
		return err
	}
	if !complete {
		if page.Frame, err = h.Frame(c); err != nil {
			return err
		}
		return pages.Render(c, http.StatusBadRequest, view.PreviewImport(&page))
	}
	if err := h.Uploads.Start(c.Request().Context(), page.Upload.ID, page.Choices.Chosen(), c.Request().PostForm.Encode()); err != nil {
		return err
	}
	return h.toUpload(c)
}

func (h *Handlers) toUpload(c echo.Context) error {
	return c.Redirect(http.StatusSeeOther, h.Links.To(paths.Upload(c.Param("id")), nil))
}

// preview fills in the page's sample and problem, and reports whether an import is worth starting.
func (h *Handlers) preview(c echo.Context, page *view.ImportPreview, file *io.SectionReader) (complete bool, err error) {
	page.Sample, err = importer.Preview(c.Request().Context(), h.Service, file, page.Choices.Chosen())
	if err != nil && !fault.From(err).Code.BadInput() {
		return false, err
	}
	problems := page.Sample.Problems
	about := func(fields ...string) func(*fault.Error) bool {
		return func(problem *fault.Error) bool { return slices.Contains(fields, problem.Field) }
	}
	if page.Choices.Into == "" && slices.ContainsFunc(problems, about("event")) {
		page.Choices.Into = view.IntoEvent // no column names the events
	}
	page.Choices.Into = cmp.Or(page.Choices.Into, view.IntoEvents)
	// A file's rows must be legible before they can be named.
	if open := openChoice(page); open != nil && !slices.ContainsFunc(problems, about("", "encoding", "sheet", "delimiter")) {
		// The reader, which was not told what the rows are, has asked for that and for what events need.
		moot := about("event")
		if page.Choices.Into == view.IntoTag || page.Choices.Into == view.IntoDimensions {
			moot = about("event", "event-column", "time-column", "date-order")
		}
		page.Blame(append([]*fault.Error{open}, slices.DeleteFunc(problems, moot)...)...)
		return false, nil
	}
	page.Blame(problems...)
	// Rows beyond the sample may yet show the order of the dates, or be good.
	return len(problems) == 0 || page.Sample.More && about("date-order", "")(problems[0]), nil
}

// openChoice finds what "Import as" promises and the reader, left to itself, would not do.
func openChoice(page *view.ImportPreview) *fault.Error {
	options := page.Choices.Chosen()
	_, hasEvents := page.Used("event")
	switch into := page.Choices.Into; {
	case into == view.IntoEvent && options.Event == "":
		return fault.Invalid("event", "say what these users did, or import the rows in another way")
	case into == view.IntoTag && options.Tag == "":
		return fault.Invalid("tag", "name the tag that every user in the file gets")
	case into == view.IntoDimensions && hasEvents:
		return fault.Invalid("into", "this file has a column of events, which is imported with its dimensions; choose “Events named by a column”")
	case into == view.IntoDimensions && len(options.Dimensions) == 0:
		return fault.Invalid("dimension", "tick at least one column")
	case into == view.IntoEvents && !hasEvents && options.EventColumn == "" && len(options.Dimensions) > 0:
		return fault.Invalid("event-column", "no column names the event; choose it here, or import the rows in another way")
	}
	return nil
}
