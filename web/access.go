package web

import (
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/service/account"
	"rollcall/views/paths"
)

// need lets through only those who have a permission.
func (s *Server) need(permission account.Permission) echo.MiddlewareFunc {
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
	return strings.HasPrefix(path, paths.API) || paths.IsProbe(path)
}
