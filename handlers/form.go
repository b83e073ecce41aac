package handlers

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/a-h/templ"
	"github.com/dustin/go-humanize"
	"github.com/go-playground/form/v4"
	"github.com/labstack/echo/v4"

	"rollcall/service/fault"
)

// A handler of a POST form calls bindForm and then the service. It ends with
// done if that worked, and with redraw if not.

// maxFormBytes has room for the longest query, percent-encoded.
const maxFormBytes = 256_000

const (
	noticeCookie  = "rollcall_notice"
	noticeSeconds = 60
)

var formDecoder = form.NewDecoder()

// bindForm fills a struct with form tags from the body of a POST.
func bindForm[T any](c echo.Context, into *T) error { return bindFormUpTo(c, into, maxFormBytes) }

func bindFormUpTo[T any](c echo.Context, into *T, limit uint32) error {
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

// done redirects, so that a reload repeats nothing, to a page that shows the notice once.
// A cookie carries it, since in the URL any link could put words on the page.
func (p *Pages) done(c echo.Context, path string, params url.Values, notice string) error {
	c.SetCookie(newCookie(c, noticeCookie, url.QueryEscape(notice), noticeSeconds))
	return c.Redirect(http.StatusSeeOther, p.Links.To(path, params))
}

// takeNotice returns what done left for this page, if anything.
func (p *Pages) takeNotice(c echo.Context) string {
	cookie, err := c.Cookie(noticeCookie)
	if err != nil {
		return ""
	}
	c.SetCookie(newCookie(c, noticeCookie, "", -1))
	notice, _ := url.QueryUnescape(cookie.Value) // one that done did not write is not shown
	return notice
}

// redraw puts a mistake into problem and renders the page that holds it, where
// it stands beside its field. Any other error is returned.
func redraw(c echo.Context, problem **fault.Error, err error, page templ.Component) error {
	mistake := fault.From(err)
	if !mistake.Code.BadInput() {
		return err
	}
	*problem = mistake
	Advise(c, mistake)
	return render(c, statuses[mistake.Code], page)
}
