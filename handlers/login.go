package handlers

import (
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/service/fault"
	"rollcall/views"
	"rollcall/views/paths"
)

// ToLogin sends someone who is not logged in to the form, and from there back to the page they wanted.
func (p *Pages) ToLogin(c echo.Context) error {
	var params url.Values
	if r := c.Request(); r.Method == http.MethodGet && r.URL.RequestURI() != paths.Home {
		params = url.Values{"next": {r.URL.RequestURI()}}
	}
	return c.Redirect(http.StatusSeeOther, p.Links.To(paths.Login, params))
}

// LoginForm asks for a name and a password.
func (p *Pages) LoginForm(c echo.Context) error {
	page := views.LoginPage{Form: views.Form{Frame: p.bareFrame(c)}, Next: c.QueryParam("next")}
	hasAdmin, err := p.Accounts.HasAdmin(c.Request().Context())
	if err != nil {
		return err
	}
	page.NoAdmin, page.Done = !hasAdmin, p.takeNotice(c)
	return render(c, http.StatusOK, views.Login(&page))
}

// Login begins a session.
func (p *Pages) Login(c echo.Context) error {
	var typed struct {
		Name     string `form:"name"`
		Password string `form:"password"`
	}
	if err := bindForm(c, &typed); err != nil {
		return err
	}
	page := views.LoginPage{Form: views.Form{Frame: p.bareFrame(c)}, Name: typed.Name, Next: c.Request().Form.Get("next")}
	if err := p.logIn(c, typed.Name, typed.Password); err != nil {
		return redraw(c, &page.Problem, err, views.Login(&page))
	}
	return c.Redirect(http.StatusSeeOther, p.Links.To(ownPage(page.Next), nil))
}

// ownPage is the overview for anything that a browser could take to lie outside the dashboard.
func ownPage(next string) string {
	target, err := url.Parse(next)
	if err != nil || !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") ||
		target.Path != path.Clean(target.Path) || strings.Contains(target.Path, `\`) {
		return paths.Home
	}
	return target.RequestURI()
}

// Logout ends the browser's session, so that a copy of its cookie is of no use either.
func (p *Pages) Logout(c echo.Context) error {
	if err := p.logOut(c); err != nil {
		return err
	}
	return p.done(c, paths.Login, nil, "You have logged out.")
}

// PasswordForm asks for the old password and a new one.
func (p *Pages) PasswordForm(c echo.Context) error {
	page, err := p.passwordPage(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.OwnPassword(&page))
}

// ChangePassword ends all of the actor's sessions, and gives this browser a new one.
func (p *Pages) ChangePassword(c echo.Context) error {
	var typed struct {
		Old      string `form:"old"`
		Password string `form:"password"`
	}
	page, err := p.passwordPage(c)
	if err != nil {
		return err
	}
	if err := bindForm(c, &typed); err != nil {
		return err
	}
	if err := p.Accounts.ChangePassword(c.Request().Context(), page.Actor, c.RealIP(), typed.Old, typed.Password); err != nil {
		return redraw(c, &page.Problem, err, views.OwnPassword(&page))
	}
	if err := p.logIn(c, page.Actor.Name, typed.Password); err != nil {
		return err
	}
	return p.done(c, paths.Password, nil, "Changed your password.")
}

func (p *Pages) passwordPage(c echo.Context) (page views.Form, err error) {
	if Actor(c).Token {
		return page, fault.New(fault.Forbidden, "A token has no password.")
	}
	page.Frame, err = p.frame(c)
	return page, err
}
