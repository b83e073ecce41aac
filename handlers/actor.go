// Package handlers holds what pages and the API both need of a request: who makes it,
// its parameters, the address by which it came, and the status of its error. It imports
// no view. The handlers themselves are in the folders below it.
package handlers

import (
	"context"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/service/account"
)

type actorKey struct{}

// BearerToken returns the token in a request's Authorization header, if that has the scheme Bearer.
func BearerToken(r *http.Request) (token string, sent bool) {
	scheme, token, _ := strings.Cut(r.Header.Get(echo.HeaderAuthorization), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return "", false
	}
	return strings.TrimSpace(token), true
}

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
