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

// RedirectWithNotice ends a posted form by leading to a page, so that a reload repeats nothing. That page shows
// the notice once. A cookie carries the notice, since in the URL any link could put words on the page.
func (s *Site) RedirectWithNotice(c echo.Context, path string, params url.Values, notice string) error {
	LeaveNotice(c, notice)
	return c.Redirect(http.StatusSeeOther, s.Links.To(path, params))
}

// LeaveNotice has the browser's next page show a notice.
func LeaveNotice(c echo.Context, notice string) {
	c.SetCookie(handlers.NewCookie(c, noticeCookie, url.QueryEscape(notice), noticeSeconds))
}

// TakeNotice returns the notice that was left for this page, if any, and removes it.
func (s *Site) TakeNotice(c echo.Context) string {
	cookie, err := c.Cookie(noticeCookie)
	if err != nil {
		return ""
	}
	c.SetCookie(handlers.NewCookie(c, noticeCookie, "", -1))
	notice, _ := url.QueryUnescape(cookie.Value) // a malformed cookie gives no notice
	return notice
}
