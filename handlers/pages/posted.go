package pages

import (
	"bytes"
	"io"
	"net/url"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"rollcall/service/fault"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// MaxPostedBytes has room for the largest form within the login form that carries it.
const MaxPostedBytes = MaxPasteBytes + MaxFormBytes

// postedKey names the request's Posted in its echo.Context.
const postedKey = "posted form"

// Posted is a form as it arrived, read ahead of its guards and its handler so that it outlives their refusal.
type Posted struct {
	// Target is the path and the query that it was posted to.
	Target string
	// Key is the value of its ui.FormKey, or "", and Fields is all the rest.
	Key    string
	Fields url.Values

	// page draws the form itself again, with a failure at problem. It is nil unless the handler came that far.
	page    templ.Component
	problem **fault.Error
}

// ReadPosted reads a posted form for PostedForm, and leaves the body for BindForm. It leaves alone an upload, which
// is streamed, and a form that BindForm will refuse as too large or malformed.
func ReadPosted(c echo.Context) error {
	r := c.Request()
	if r.ContentLength > MaxPostedBytes || !strings.HasPrefix(r.Header.Get(echo.HeaderContentType), echo.MIMEApplicationForm) {
		return nil
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, MaxPostedBytes+1))
	if err != nil {
		return fault.New(fault.InvalidInput, "the form cannot be read: %w", err)
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	if fields, err := url.ParseQuery(string(body)); err == nil && len(body) <= MaxPostedBytes {
		form := &Posted{Target: r.URL.RequestURI(), Key: fields.Get(ui.FormKeyParam), Fields: fields}
		fields.Del(ui.FormKeyParam)
		c.Set(postedKey, form)
	}
	return nil
}

// PostedForm returns the form that ReadPosted has read, or nil.
func PostedForm(c echo.Context) *Posted {
	form, _ := c.Get(postedKey).(*Posted)
	return form
}

// Unsent is the form as a page may show it again. It is nil if there is no form, or if nothing was typed into it.
func (p *Posted) Unsent() *layout.Unsent {
	if p == nil {
		return nil
	}
	return layout.NewUnsent(p.Target, p.Key, p.Fields)
}
