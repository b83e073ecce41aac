package pages

import (
	"errors"
	"net/http"

	"github.com/dustin/go-humanize"
	"github.com/go-playground/form/v4"
	"github.com/labstack/echo/v4"

	"rollcall/service/fault"
)

// The handler of a posted form calls BindForm and then the service. It ends with
// RedirectWithNotice if that worked, and with RenderMistake if not. If it returns an
// error instead, the error page holds what was typed.

// MaxFormBytes is the usual limit on a posted form. It has room for the longest query, percent-encoded.
const MaxFormBytes = 256_000

// MaxPasteBytes limits a form of pasted ids, which is the largest. It has room for about 100,000 UUIDs.
const MaxPasteBytes = 5_000_000

var formDecoder = form.NewDecoder()

// BindForm fills a struct with form tags from the body of a POST.
func BindForm[T any](c echo.Context, into *T) error { return BindFormUpTo(c, into, MaxFormBytes) }

// BindFormUpTo is BindForm for a body of up to limit bytes.
func BindFormUpTo[T any](c echo.Context, into *T, limit uint32) error {
	r := c.Request()
	r.Body = http.MaxBytesReader(c.Response(), r.Body, int64(limit))
	err := r.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return fault.New(fault.TooLarge, "the form is larger than %s, the most that this page takes", humanize.Bytes(uint64(limit)))
	}
	if err == nil {
		err = formDecoder.Decode(into, r.PostForm)
	}
	if err != nil {
		return fault.New(fault.InvalidInput, "the form cannot be read: %w", err)
	}
	return nil
}

// BindQuery fills a struct with form tags from the URL, which can fill in a form in advance.
func BindQuery[T any](c echo.Context, into *T) error {
	if err := formDecoder.Decode(into, c.QueryParams()); err != nil {
		return fault.New(fault.InvalidInput, "the form cannot be read: %w", err)
	}
	return nil
}
