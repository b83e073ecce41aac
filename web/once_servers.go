package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	"rollcall/service/message"
)

// postOnceAmongServers is postOnce for a repeat that reaches another server. Redis gets only where a redirect leads,
// since a notice may name a user and a page may hold a secret. So a form that is answered with a page is handled
// again, after the first. If Redis refuses the claim, as when it is full, the form goes on without one.
func (s *Server) postOnceAmongServers(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		form := pages.PostedForm(c)
		if form == nil || form.Key == "" {
			return next(c)
		}
		ctx, who := c.Request().Context(), s.team.CredentialsOf(c.Request())
		// The content may hold a password. Redis never gets the key or the credentials, so its readers cannot test a guess.
		content := digest(form.Key+who.String(), contentOf(form))
		claim, err := s.site.Service.Home().Store.ClaimForm(ctx, formID(form, who), content, s.posts.server)
		if err != nil {
			return next(c)
		}
		if claim.Outcome != "" {
			pages.LeaveNotice(c, message.New("The form was sent twice, and took effect once."))
			return c.Redirect(http.StatusSeeOther, claim.Outcome)
		}
		if err = next(c); err == nil && c.Response().Status == http.StatusSeeOther {
			claim.Finish(ctx, c.Response().Header().Get(echo.HeaderLocation), repeatWindow)
		} else {
			claim.Release(ctx)
		}
		return err
	}
}
