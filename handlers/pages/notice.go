package pages

import (
	"encoding/base64"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/service/message"
)

const (
	noticeCookie  = "rollcall_done"
	noticeSeconds = 60
)

// RedirectWithNotice ends a posted form by leading to a page, so that a reload repeats nothing. That page shows
// the notice once. A cookie carries the notice, since in the URL any link could put words on the page.
func (s *Site) RedirectWithNotice(c echo.Context, path string, params url.Values, notice message.Message) error {
	LeaveNotice(c, notice)
	return c.Redirect(http.StatusSeeOther, s.Links.To(path, params))
}

// LeaveNotice has the browser's next page show a notice. Percent-encoding would leave a cookie
// room for only 440 Chinese characters.
func LeaveNotice(c echo.Context, notice message.Message) {
	c.SetCookie(handlers.NewCookie(c, noticeCookie, base64.RawURLEncoding.EncodeToString([]byte(handlers.Language(c).Say(notice))), noticeSeconds))
}

// TakeNotice returns the notice that was left for this page, if any, and removes it.
func (s *Site) TakeNotice(c echo.Context) string {
	cookie, err := c.Cookie(noticeCookie)
	if err != nil {
		return ""
	}
	c.SetCookie(handlers.NewCookie(c, noticeCookie, "", -1))
	notice, err := base64.RawURLEncoding.DecodeString(cookie.Value)
	if err != nil {
		return ""
	}
	return string(notice)
}
