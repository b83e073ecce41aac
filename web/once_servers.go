package web

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	"rollcall/handlers/team"
)

// postOnceAmongServers is postOnce for a repeat that reaches another server. Only a redirect and its notice pass
// through Redis: a page may hold a secret, so a form that is answered with one is handled again, after the first.
// If Redis refuses the claim, as when it is full, the form goes on without one.
func (s *Server) postOnceAmongServers(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		form := pages.PostedForm(c)
		if form == nil || form.Key == "" {
			return next(c)
		}
		ctx, who := c.Request().Context(), team.CredentialsOf(c.Request())
		claim, err := s.site.Service.Home().Store.ClaimForm(ctx, formID(form, who), contentOf(form), s.posts.server)
		if err != nil {
			return next(c)
		}
		header := c.Response().Header()
		if claim.Outcome != "" {
			lines := strings.Split(claim.Outcome, "\n")
			header[echo.HeaderSetCookie] = lines[1:]
			return c.Redirect(http.StatusSeeOther, lines[0])
		}
		err = next(c)
		if err == nil && c.Response().Status == http.StatusSeeOther && who.After(header).String() == who.String() {
			lines := append([]string{header.Get(echo.HeaderLocation)}, header.Values(echo.HeaderSetCookie)...)
			claim.Finish(ctx, strings.Join(lines, "\n"), repeatWindow)
		} else {
			claim.Release(ctx)
		}
		return err
	}
}
