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

// refreshSeconds is how often a browser reloads a page that shows the progress of an import or an audit.
const refreshSeconds = "1"

// ShowUpload shows an upload's preview, its progress or its summary.
func (h *Handlers) ShowUpload(c echo.Context) error {
	held, file, err := h.Uploads.Open(h.ownUploadID(c))
	if err != nil {
		return err
	}
	frame, err := h.Frame(c)
	switch {
	case err != nil:
		return err
	case held.Stage == upload.Done:
		if frame.Offer, err = h.Offer(c); err != nil {
			return err
		}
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
	// With no choices in the URL, the page shows those of the last import, and how it ended.
	if page.Ended = len(params) == 0 && held.Err != nil; page.Ended {
		params, _ = url.ParseQuery(held.Form) // StartImport encoded it
	}
	if err := service.Bind(&page.Choices, params); err != nil {
		return err
	}
	if _, err := h.preview(c, &page, file); err != nil {
		return err
	}
	if len(params) == 0 {
		if err := h.previewLikely(c, &page, file); err != nil {
			return err
		}
	}
	if page.Ended && held.Stage == upload.Failed {
		page.Blame(handlers.FailureOf(held.Err, c.Request()).Shown)
	}
	// The status is 200 even if choices are missing, since that is how the page usually begins.
	return pages.Render(c, http.StatusOK, view.PreviewImport(&page))
}

// previewLikely previews a file anew with the choices that its columns suggest, if they suggest any. Where its encoding or
// sheet is still to be chosen, the columns are read by the guess, so that this one choice completes the form.
func (h *Handlers) previewLikely(c echo.Context, page *view.ImportPreview, file *io.SectionReader) (err error) {
	sample := page.Sample
	if guess := (importer.Options{Encoding: sample.GuessedEncoding, Sheet: sample.GuessedSheet}); guess.Encoding+guess.Sheet != "" {
		sample, _ = importer.Preview(c.Request().Context(), h.Service, file, guess) // the page's own preview tells what is wrong
	}
	choices := page.LikelyChoices(sample)
	if page.Sample.Undated {
		choices = view.UndatedChoices(page.Upload.Name, page.Sample.LikelyDimensions)
	}
	if choices.Into != "" {
		page.Choices, page.Problem = choices, nil
		_, err = h.preview(c, page, file)
	}
	return err
}

// StartImport begins to import an upload, and leads to its progress.
func (h *Handlers) StartImport(c echo.Context) (err error) {
	var page view.ImportPreview
	if err := pages.BindForm(c, &page.Choices); err != nil {
		return err
	}
	var file *io.SectionReader
	if page.Upload, file, err = h.Uploads.Open(h.ownUploadID(c)); err != nil {
		return err
	}
	if page.Upload.Stage == upload.Done || page.Upload.Stage.Running() {
		return h.redirectToUpload(c)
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
	return h.redirectToUpload(c)
}

func (h *Handlers) redirectToUpload(c echo.Context) error {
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
	// A problem with reading the file at all comes before any missing choice.
	if missing := missingChoice(page); missing != nil && !slices.ContainsFunc(problems, about("", "encoding", "sheet", "delimiter")) {
		// The importer was not told what the rows are, so it has asked for that, and for what events
		// need. The missing choice takes the place of those questions.
		superseded := about("event")
		if page.Choices.Into == view.IntoTag || page.Choices.Into == view.IntoDimensions {
			superseded = about("event", "event-column", "time-column", "date-order")
		}
		page.Blame(append([]*fault.Error{missing}, slices.DeleteFunc(problems, superseded)...)...)
		return false, nil
	}
	page.Blame(problems...)
	// An unknown order of dates or decimal mark, or bad rows, need not stop an import: rows beyond the sample may settle the one, or be good.
	return len(problems) == 0 || page.Sample.More && about("date-order", "decimal", "")(problems[0]), nil
}

// missingChoice returns what must still be chosen before the file can be imported in the way that "Import as"
// says, or nil. The importer does not see that menu, and would otherwise import the rows in another way.
func missingChoice(page *view.ImportPreview) *fault.Error {
	options := page.Choices.Chosen()
	_, hasEvents := page.Used("event")
	switch into := page.Choices.Into; {
	case into == view.IntoDimensions && hasEvents:
		return fault.Invalid("into", "this file has a column of events, which is imported with its dimensions; choose “Events named by a column”")
	case into == view.IntoDimensions && len(options.Dimensions) == 0:
		return fault.Invalid("dimension", "tick at least one column")
	case into == view.IntoEvents && !hasEvents && options.EventColumn == "" && len(options.Dimensions) > 0:
		return fault.Invalid("event-column", "no column names the event; choose it here, or import the rows in another way")
	}
	return page.Choices.MissingName()
}
