package api

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/locale"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/report"
)

type dependentsRequest struct {
	Name       string `form:"name" help:"An event, a tag, a dimension, a saved audience or a formula, also one that has been deleted."`
	Attachment bool   `form:"attachment,omitempty" help:"The name is that of an attachment, and stands for all the names that it gives."`
}

func (a *API) dependents(ctx context.Context, of dependentsRequest) (report.Dependents, error) {
	switch {
	case of.Name == "":
		return report.Dependents{}, fault.Invalid("name", "name is needed: the event, tag, dimension or audience to look for")
	case of.Attachment:
		return a.Reports.DependentsOfAttachment(ctx, of.Name)
	}
	name, err := a.Service.TypedName(ctx, of.Name)
	if err != nil {
		return report.Dependents{}, err
	}
	return a.Reports.Dependents(ctx, name)
}

type headerKey struct{}

// noting lets an operation call noteDependents. The notes are headers, since its answer has no body.
func noting(operation Operation) Operation {
	handle := operation.Handle
	operation.Handle = func(c echo.Context) error {
		c.SetRequest(c.Request().WithContext(context.WithValue(c.Request().Context(), headerKey{}, c.Response().Header())))
		return handle(c)
	}
	return operation
}

// maxNoteBytes keeps the headers within the 4 kB that a proxy commonly allows.
const maxNoteBytes = 2_500

// noteDependents counts what a change affects, and names as much of it as there is room for.
func noteDependents(ctx context.Context, dependents report.Dependents) {
	header, room := ctx.Value(headerKey{}).(http.Header), maxNoteBytes
	for _, note := range dependents.Notes() {
		text := headerText(ctx, note)
		if room -= len(noteHeader) + len(text); room < 0 {
			header.Add(noteHeader, headerText(ctx, message.New("GET /api/v1/dependents lists them all.")))
			return
		}
		header.Add(noteHeader, text)
	}
}

// headerText words a note in the reader's language. It percent-encodes what is not printable ASCII, and the percent sign.
func headerText(ctx context.Context, note message.Message) string {
	var out strings.Builder
	for _, b := range []byte(locale.Of(ctx).Say(note)) {
		if b < ' ' || b > '~' || b == '%' {
			fmt.Fprintf(&out, "%%%02X", b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}
