package team

import (
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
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
