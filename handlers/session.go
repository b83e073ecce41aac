package handlers

import (
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/service/account"
)

// Identify finds who makes a request. Where there are no accounts, everyone is an admin.
func (p *Pages) Identify(c echo.Context) (account.Actor, error) {
	if p.Accounts == nil {
		return account.Actor{Name: "guest", Role: account.Admin}, nil
	}
	if scheme, token, _ := strings.Cut(c.Request().Header.Get(echo.HeaderAuthorization), " "); strings.EqualFold(scheme, "Bearer") {
		return p.Accounts.Bearer(c.Request().Context(), strings.TrimSpace(token))
	}
	return account.Actor{}, nil
}
