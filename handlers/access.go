package handlers

import (
	"github.com/labstack/echo/v4"

	"rollcall/service"
	"rollcall/service/account"
)

// RestrictIDs is middleware that keeps an actor who may see only totals from learning about single users: their
// queries may not use "id in", and their memory audit leaves out keys that could hold an id.
func RestrictIDs(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if !Actor(c).Role.May(account.Edit) {
			c.SetRequest(c.Request().WithContext(service.WithoutIDs(c.Request().Context())))
		}
		return next(c)
	}
}

// PermissionFor is what an actor needs in order to ask an analysis, on its page or through the API.
func PermissionFor(analysis service.Analysis) account.Permission {
	if analysis.NamesUsers {
		return account.Edit
	}
	return account.View
}
