package team

import (
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service/fault"
	"rollcall/views/layout"
	"rollcall/views/paths"
	view "rollcall/views/team"
)

// ToLogin sends someone who is not logged in to the form, and from there back to the page they wanted.
func (h *Handlers) ToLogin(c echo.Context) error {
	var params url.Values
	if r := c.Request(); r.Method == http.MethodGet && r.URL.RequestURI() != paths.Home {
		params = url.Values{"next": {r.URL.RequestURI()}}
	}
	return c.Redirect(http.StatusSeeOther, h.Links.To(paths.Login, params))
}

// LoginForm asks for a name and a password.
func (h *Handlers) LoginForm(c echo.Context) error {
	page := view.LoginPage{Form: layout.Form{Frame: h.BareFrame(c)}, Next: c.QueryParam("next")}
	hasAdmin, err := h.Accounts.HasAdmin(c.Request().Context())
	if err != nil {
		return err
	}
	page.NoAdmin, page.Done = !hasAdmin, h.TakeNotice(c)
	return pages.Render(c, http.StatusOK, view.Login(&page))
}

// Login begins a session.
func (h *Handlers) Login(c echo.Context) error {
	var typed struct {
		Name     string `form:"name"`
		Password string `form:"password"`
	}
	if err := pages.BindForm(c, &typed); err != nil {
		return err
	}
	page := view.LoginPage{Form: layout.Form{Frame: h.BareFrame(c)}, Name: typed.Name, Next: c.Request().Form.Get("next")}
	if err := h.startSession(c, typed.Name, typed.Password); err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.Login(&page))
	}
	return c.Redirect(http.StatusSeeOther, h.Links.To(localTarget(page.Next), nil))
}

// localTarget returns where to go after logging in: next, or the home page if a browser could take next to lie
// outside this server.
func localTarget(next string) string {
	target, err := url.Parse(next)
	if err != nil || !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") ||
		target.Path != path.Clean(target.Path) || strings.Contains(target.Path, `\`) {
		return paths.Home
	}
	return target.RequestURI()
}

// Logout ends the browser's session, so that a copy of its cookie is of no use either.
func (h *Handlers) Logout(c echo.Context) error {
	if err := h.endSession(c); err != nil {
		return err
	}
	return h.RedirectWithNotice(c, paths.Login, nil, "You have logged out.")
}

// PasswordForm asks for the old password and a new one.
func (h *Handlers) PasswordForm(c echo.Context) error {
	page, err := h.passwordPage(c)
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.OwnPassword(&page))
}

// ChangePassword ends all of the actor's sessions, and gives this browser a new one.
func (h *Handlers) ChangePassword(c echo.Context) error {
	var typed struct {
		Old      string `form:"old"`
		Password string `form:"password"`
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
	return h.RedirectWithNotice(c, paths.Password, nil, "Changed your password.")
}

func (h *Handlers) passwordPage(c echo.Context) (page layout.Form, err error) {
	if handlers.Actor(c).Token {
		return page, fault.New(fault.Forbidden, "A token has no password.")
	}
	page.Frame, err = h.Frame(c)
	return page, err
}
