package web

import (
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/service/account"
	"rollcall/views/paths"
)

// exemptFromRestrictIDs lists the only GET routes on which someone who may not see ids can
// have a query with "id in" answered.
var exemptFromRestrictIDs = []string{
	// These answer a question that an editor saved, and that the request cannot change.
	paths.Home,
	paths.Reports + "/:id",
	paths.Dashboards + "/:id",
	paths.Shared + ":token",
	paths.Shared + ":token/:file",
	paths.API + "/reports/:id",
	paths.API + "/dashboards/:id",

	// These ask about single users by design. A recorder's token may use them, and a viewer may not.
	paths.API + "/contains",
	paths.API + "/first-free",
}

// guards returns the middleware that stands in front of a route.
func (s *Server) guards(method, path string, needs account.Permission) []echo.MiddlewareFunc {
	if method == http.MethodGet && slices.Contains(exemptFromRestrictIDs, path) {
		return []echo.MiddlewareFunc{s.require(needs)}
	}
	guards := []echo.MiddlewareFunc{s.require(needs), handlers.RestrictIDs}
	if method == http.MethodPost && !strings.HasPrefix(path, paths.API+"/") && (needs == account.Edit || needs == account.Administer) {
		guards = append(guards, s.postOnceAmongServers)
	}
	return guards
}

// require finds out who makes a request, and refuses them unless they have a permission.
// On a public route it does neither, so the actor there is nobody.
func (s *Server) require(permission account.Permission) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		if permission == account.Public {
			return next
		}
		return func(c echo.Context) error {
			actor, err := s.team.Identify(c)
			if err != nil {
				return err
			}
			if actor.Role == "" && !isAPI(c) {
				return s.team.ToLogin(c)
			}
			handlers.SetActor(c, actor)
			if err := actor.Need(permission); err != nil {
				return err
			}
			return next(c)
		}
	}
}

// isAPI reports whether a program, and not a person, reads the answer.
func isAPI(c echo.Context) bool {
	path := c.Request().URL.Path
	return strings.HasPrefix(path, paths.API) || paths.IsProbe(path) || paths.IsSDK(path)
}
