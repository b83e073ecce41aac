package handlers

import (
	"net/url"

	"github.com/labstack/echo/v4"

	"rollcall/locale"
)

// askedLanguageKey names, in an echo.Context, the language that the URL asked for.
const askedLanguageKey = "asked language"

// SetLanguage records the language of the answer to a request, and whether its URL named it.
func SetLanguage(c echo.Context, language *locale.Language, asked bool) {
	c.SetRequest(c.Request().WithContext(locale.With(c.Request().Context(), language)))
	if asked {
		c.Set(askedLanguageKey, language)
	}
}

// Language is that of a page or of the API's answer.
func Language(c echo.Context) *locale.Language { return locale.Of(c.Request().Context()) }

// LanguageParam passes on the language that the URL named, if any, for a page that cannot count on the cookie that remembers it.
func LanguageParam(c echo.Context) url.Values {
	params := url.Values{}
	if asked, ok := c.Get(askedLanguageKey).(*locale.Language); ok {
		params.Set(locale.Param, asked.Tag.String())
	}
	return params
}

// FileLanguage is that of a download. A program may be reading it, so it is English unless its URL says otherwise.
func FileLanguage(c echo.Context) *locale.Language {
	if asked, ok := c.Get(askedLanguageKey).(*locale.Language); ok {
		return asked
	}
	return locale.English
}
