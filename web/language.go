package web

import (
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/locale"
)

const (
	languageCookie  = "rollcall_lang"
	languageSeconds = 365 * 24 * 60 * 60
)

// chooseLanguage gives a request its language. A page follows its URL, then the last choice that a URL made, and then
// the browser. The API follows only its URL, since a program's client may send the others without meaning them.
func (s *Server) chooseLanguage(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		var asked *locale.Language
		var err error
		if name := takeParam(c.Request().URL, locale.Param); name != "" {
			asked, err = s.site.Languages.Named(name)
		}
		switch {
		case asked != nil:
			handlers.SetLanguage(c, asked, true)
			if !isAPI(c) {
				c.SetCookie(handlers.NewCookie(c, languageCookie, asked.Tag.String(), languageSeconds))
			}
		case !isAPI(c):
			handlers.SetLanguage(c, s.usualLanguage(c), false)
		case err != nil:
			return err
		}
		return next(c)
	}
}

func (s *Server) usualLanguage(c echo.Context) *locale.Language {
	if cookie, err := c.Cookie(languageCookie); err == nil {
		if remembered, err := s.site.Languages.Named(cookie.Value); err == nil {
			return remembered
		}
	}
	return s.site.Languages.Preferred(c.Request().Header.Get("Accept-Language"))
}

// takeParam removes a parameter from a URL, so that no question or saved report gets it, and returns its last value.
// It leaves the others as they were spelled, even those that cannot be read.
func takeParam(from *url.URL, name string) (value string) {
	from.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(from.RawQuery, "&"), func(pair string) bool {
		key, escaped, _ := strings.Cut(pair, "=")
		if key == name {
			value, _ = url.QueryUnescape(escaped) // one that cannot be read names nothing
		}
		return key == name
	}), "&")
	return value
}
