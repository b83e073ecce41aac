package pages

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
)

const (
	noticeCookie  = "rollcall_notice"
	noticeSeconds = 60
)

// RedirectWithNotice redirects, so that a reload repeats nothing, to a page that shows the notice once.
// A cookie carries it, since in the URL any link could put words on the page.
func (s *Site) RedirectWithNotice(c echo.Context, path string, params url.Values, notice string) error {
	c.SetCookie(handlers.NewCookie(c, noticeCookie, url.QueryEscape(notice), noticeSeconds))
	return c.Redirect(http.StatusSeeOther, s.Links.To(path, params))
}

// TakeNotice returns what done left for this page, if anything.
func (s *Site) TakeNotice(c echo.Context) string {
	cookie, err := c.Cookie(noticeCookie)
	if err != nil {
		return ""
	}
	c.SetCookie(handlers.NewCookie(c, noticeCookie, "", -1))
	notice, _ := url.QueryUnescape(cookie.Value) // one that done did not write is not shown
	return notice
}
