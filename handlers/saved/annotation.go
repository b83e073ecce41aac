package saved

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/internal/dates"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/report"
	"rollcall/views/paths"
	view "rollcall/views/saved"
)

// annotationsPage has the annotation that the path names, or else the list of all.
func (h *Handlers) annotationsPage(c echo.Context) (page *view.AnnotationsPage, err error) {
	ctx, page := c.Request().Context(), &view.AnnotationsPage{Back: chartToReturnTo(c)}
	if page.Frame, err = h.Frame(c); err != nil {
		return nil, err
	}
	if id := c.Param("id"); id != "" {
		page.Saved, err = h.Reports.Annotation(ctx, id)
		return page, err
	}
	list, err := h.Reports.Annotations(ctx, report.AnnotationRange{})
	slices.Reverse(list.Annotations)
	page.Listed = list.Annotations
	return page, err
}

func chartToReturnTo(c echo.Context) string {
	if back := c.QueryParam("back"); back != "" {
		return pages.LocalTarget(back)
	}
	return ""
}

// Annotations lists the notes on charts, beside the form for another.
func (h *Handlers) Annotations(c echo.Context) error {
	page, err := h.annotationsPage(c)
	if err != nil {
		return err
	}
	page.Typed.Day = "today"
	return pages.Render(c, http.StatusOK, view.Annotations(page))
}

// Annotate adds a note, and leads back to the chart that it was added from, or else to the list.
func (h *Handlers) Annotate(c echo.Context) error {
	page, err := h.annotationsPage(c)
	if err != nil {
		return err
	}
	if err := pages.BindForm(c, &page.Typed); err != nil {
		return err
	}
	saved, added, err := h.Acts.Annotate(c.Request().Context(), page.Actor, page.Typed.Annotating)
	if err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.Annotations(page))
	}
	notice := shownOnCharts(saved)
	if !added {
		notice = message.New("That note was there already.")
	}
	if page.Back != "" {
		return h.RedirectWithNotice(c, page.Back, nil, notice)
	}
	return h.RedirectWithNotice(c, paths.Annotations, nil, notice)
}

func shownOnCharts(saved report.Annotation) message.Message {
	return message.New("Every chart that has %s now shows the note “%s”.", dates.Days(saved.Days()), saved.Text)
}

// EditAnnotation shows the form of a note.
func (h *Handlers) EditAnnotation(c echo.Context) error {
	page, err := h.annotationsPage(c)
	if err != nil {
		return err
	}
	page.Typed = view.TypedAnnotation{Annotating: page.Saved.Typed(), Version: page.Saved.Version}
	return pages.Render(c, http.StatusOK, view.EditAnnotation(page))
}

// UpdateAnnotation saves that form, and leads back to the list.
func (h *Handlers) UpdateAnnotation(c echo.Context) error {
	page, err := h.annotationsPage(c)
	if err != nil {
		return err
	}
	if err := pages.BindForm(c, &page.Typed); err != nil {
		return err
	}
	saved, err := h.Acts.UpdateAnnotation(c.Request().Context(), page.Actor, page.Saved.ID, page.Typed.Version, page.Typed.Annotating)
	if err != nil {
		if fault.From(err).Field == "version" { // the page now shows theirs, so saving again replaces it
			page.Typed.Version = page.Saved.Version
		}
		return pages.RenderMistake(c, &page.Problem, err, view.EditAnnotation(page))
	}
	return h.RedirectWithNotice(c, paths.Annotations, view.BackParams(page.Back), shownOnCharts(saved))
}

// ConfirmDeleteAnnotation asks before a note is deleted.
func (h *Handlers) ConfirmDeleteAnnotation(c echo.Context) error {
	page, err := h.annotationsPage(c)
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.DeleteAnnotation(page))
}

// DeleteAnnotation deletes a note, and leads back to the list.
func (h *Handlers) DeleteAnnotation(c echo.Context) error {
	deleted, err := h.Acts.DeleteAnnotation(c.Request().Context(), handlers.Actor(c), c.Param("id"))
	if err != nil {
		return err
	}
	notice := message.New("Deleted the note “%s” from %s.", deleted.Text, dates.Days(deleted.Days()))
	return h.RedirectWithNotice(c, paths.Annotations, view.BackParams(chartToReturnTo(c)), notice)
}
