package team

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/views/layout"
	"rollcall/views/paths"
	view "rollcall/views/team"
)

// PasswordForm asks for the old password and a new one, or says that the actor uses none.
func (h *Handlers) PasswordForm(c echo.Context) error {
	page, err := h.passwordPage(c)
	if err != nil {
		return err
	}
	person, err := h.Accounts.Person(c.Request().Context(), page.Actor.Name)
	if err != nil {
		return err
	}
	if person.Issuer != "" || h.WaysIn.NoPasswords {
		return pages.Render(c, http.StatusOK, view.OwnAccount(page.Frame, person))
	}
	return pages.Render(c, http.StatusOK, view.OwnPassword(&page))
}

// ChangePassword ends all of the actor's sessions, and gives this browser a new one.
func (h *Handlers) ChangePassword(c echo.Context) error {
	var typed struct {
		Old      string `form:"old"`
		Password string `form:"password"`
	}
	if err := h.WaysIn.checkPasswords(); err != nil {
		return err
	}
	page, err := h.passwordPage(c)
	if err != nil {
		return err
	}
	if err := pages.BindForm(c, &typed); err != nil {
		return err
	}
	if err := h.Acts.ChangePassword(c.Request().Context(), page.Actor, c.RealIP(), typed.Old, typed.Password); err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.OwnPassword(&page))
	}
	if err := h.startSession(c, page.Actor.Name, typed.Password); err != nil {
		return err
	}
	return h.RedirectWithNotice(c, paths.Password, nil, message.New("Changed your password."))
}

func (h *Handlers) passwordPage(c echo.Context) (page layout.Form, err error) {
	if handlers.Actor(c).Token {
		return page, fault.New(fault.Forbidden, "A token has no password.")
	}
	page.Frame, err = h.Frame(c)
	return page, err
}
