package team

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	"rollcall/views/paths"
	view "rollcall/views/team"
)

// LinkForm opens a login link. Only its button uses the link up, since chat and mail programs fetch links unasked.
func (h *Handlers) LinkForm(c echo.Context) error {
	token := c.QueryParam("token")
	actor, err := h.Accounts.CheckLink(c.Request().Context(), token)
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.LoginByLink(h.BareFrame(c), actor.Name, token))
}

// LoginByLink begins the session that a login link is for.
func (h *Handlers) LoginByLink(c echo.Context) error {
	session, err := h.Accounts.LoginByLink(c.Request().Context(), c.QueryParam("token"))
	if err != nil {
		return err
	}
	if err := h.keepSession(c, session); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, h.Links.To(paths.Home, nil))
}
