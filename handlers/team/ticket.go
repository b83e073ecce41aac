package team

import (
	"crypto/rand"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
)

// A login that carries a form is answered with a page, so the browser's history keeps its password and can post it
// again. Such a login therefore needs a ticket, which is both in its form and in a cookie that logging out removes.
const (
	ticketCookie  = "rollcall_login_ticket"
	ticketSeconds = 24 * 60 * 60
)

// issueTicket returns the browser's ticket, which all of its tabs share. It gives one to a browser that has none.
func issueTicket(c echo.Context) string {
	if cookie, err := c.Cookie(ticketCookie); err == nil && cookie.Value != "" {
		return cookie.Value
	}
	ticket := rand.Text()
	c.SetCookie(handlers.NewCookie(c, ticketCookie, ticket, ticketSeconds))
	return ticket
}

func withdrawTicket(c echo.Context) { c.SetCookie(handlers.NewCookie(c, ticketCookie, "", -1)) }
