// Package handlers holds what pages and the API both need of a request: who makes it,
// its parameters, the address by which it came, and the status of its error. It imports
// no view. The handlers themselves are in the folders below it.
package handlers

import (
	"context"

	"github.com/labstack/echo/v4"

	"rollcall/service"
	"rollcall/service/account"
)

type actorKey struct{}

// SetActor records who makes a request.
func SetActor(c echo.Context, actor account.Actor) {
	c.SetRequest(c.Request().WithContext(context.WithValue(c.Request().Context(), actorKey{}, actor)))
}

// Actor returns who makes a request. On a public route it is the zero Actor, who may do nothing.
func Actor(c echo.Context) account.Actor { return ActorOf(c.Request().Context()) }

// ActorOf is Actor, for a handler that has only the request's context.
func ActorOf(ctx context.Context) account.Actor {
	actor, _ := ctx.Value(actorKey{}).(account.Actor)
	return actor
}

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
