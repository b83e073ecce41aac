package pages

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/locale"
	"rollcall/views/layout"
	"rollcall/views/paths"
)

// LinksFor is the site's links, with those that lead to the request's page in the other languages.
func (s *Site) LinksFor(c echo.Context) layout.Links {
	links := s.Links
	for _, other := range s.Languages {
		if other != handlers.Language(c) {
			tag := other.Tag.String()
			links.OtherLanguages = append(links.OtherLanguages, layout.LanguageLink{Tag: tag, Name: other.Name, Href: s.again(c) + locale.Param + "=" + tag})
		}
	}
	return links
}

// again is the start of a URL that fetches the page of a request once more, and to which a parameter can be added.
// A share link has no parameters, and a form that was posted to where there is no page leads home.
func (s *Site) again(c echo.Context) string {
	r := c.Request()
	switch _, isPage := s.Needs[c.Path()]; {
	case !isPage && r.Method == http.MethodPost:
		return s.Links.To(paths.Home, nil) + "?"
	case r.URL.RawQuery == "" || strings.HasPrefix(r.URL.Path, paths.Shared):
		return "?"
	}
	return "?" + strings.ReplaceAll(r.URL.RawQuery, ":", "%3A") + "&" // templ would take what is before a colon for a scheme
}
