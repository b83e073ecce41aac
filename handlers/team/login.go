package team

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/views/layout"
	"rollcall/views/paths"
	view "rollcall/views/team"
)

// ToLogin sends someone who is not logged in to the form, and from there back to the page they wanted. What they
// have typed into a posted form travels in the login form, so it is kept nowhere but in their browser.
func (h *Handlers) ToLogin(c echo.Context) error {
	r := c.Request()
	if r.Method != http.MethodPost {
		return c.Redirect(http.StatusSeeOther, h.Links.To(paths.Login, returnTo(r.URL.RequestURI())))
	}
	unsent := pages.PostedForm(c).Unsent()
	if unsent == nil {
		return h.RedirectWithNotice(c, paths.Login, returnTo(h.referringPage(r)), message.New("Your session had ended, so nothing was changed. Log in and try again."))
	}
	page := h.loginPage(c)
	page.Unsent, page.Ticket = unsent, issueTicket(c)
	ended := fault.New(fault.Unauthorized, "Your session has ended, so the form was not sent.")
	return pages.RenderMistake(c, &page.Problem, ended, view.Login(page))
}

// returnTo is the login page's parameters that lead back to a page.
func returnTo(target string) url.Values {
	if target == paths.Home {
		return nil
	}
	return url.Values{"next": {target}}
}

// referringPage is the page from which a form was posted, or the home page if that is not known.
func (h *Handlers) referringPage(r *http.Request) string {
	page, err := url.Parse(r.Referer())
	if err != nil {
		return paths.Home
	}
	return pages.LocalTarget(strings.TrimPrefix(page.RequestURI(), string(h.Links.Base)))
}

func (h *Handlers) loginPage(c echo.Context) *view.LoginPage {
	return &view.LoginPage{Form: layout.Form{Frame: h.BareFrame(c)}, Origin: handlers.Origin(c), SignOn: h.WaysIn.Provider != nil, Passwords: !h.WaysIn.NoPasswords}
}

// LoginForm offers the ways to log in. Someone whom a proxy has logged in needs none.
func (h *Handlers) LoginForm(c echo.Context) error {
	page := h.loginPage(c)
	page.Next = c.QueryParam("next")
	if h.WaysIn.vouchedNames(c.Request()) != nil {
		return c.Redirect(http.StatusSeeOther, h.Links.To(pages.LocalTarget(page.Next), nil))
	}
	hasAdmin, err := h.Accounts.HasAdmin(c.Request().Context())
	if err != nil {
		return err
	}
	page.NoAdmin, page.Done = !hasAdmin && page.Passwords && !page.SignOn, h.TakeNotice(c)
	return pages.Render(c, http.StatusOK, view.Login(page))
}

// Login begins a session. If the login form carries another, that is shown for its owner to send.
func (h *Handlers) Login(c echo.Context) error {
	var typed struct {
		Name     string `form:"name"`
		Password string `form:"password"`
		Ticket   string `form:"ticket"`
	}
	if err := pages.BindFormUpTo(c, &typed, pages.MaxPostedBytes); err != nil {
		return err
	}
	page := h.loginPage(c)
	page.Name, page.Next, page.Unsent = typed.Name, c.Request().Form.Get("next"), carriedForm(c)
	if err := h.WaysIn.checkPasswords(); err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.Login(page))
	}
	if page.Unsent != nil {
		if page.Ticket = issueTicket(c); page.Ticket != typed.Ticket {
			stale := fault.New(fault.Unauthorized, "This login form is too old. Type your password again.")
			return pages.RenderMistake(c, &page.Problem, stale, view.Login(page))
		}
	}
	if err := h.startSession(c, typed.Name, typed.Password); err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.Login(page))
	}
	if page.Unsent == nil {
		return c.Redirect(http.StatusSeeOther, h.Links.To(pages.LocalTarget(page.Next), nil))
	}
	return h.showCarried(c, page.Unsent)
}

func carriedForm(c echo.Context) *layout.Unsent { return layout.CarriedIn(c.Request().PostForm) }

// showCarried offers a form that has waited for a login to its owner, to send.
func (h *Handlers) showCarried(c echo.Context, form *layout.Unsent) error {
	form.Target = pages.LocalTarget(form.Target)
	return pages.Render(c, http.StatusOK, layout.SendAfterLogin(h.BareFrame(c), form))
}

// Logout ends the browser's session, so that a copy of its cookie is of no use either.
func (h *Handlers) Logout(c echo.Context) error {
	session, err := h.readSession(c)
	if session != nil {
		err = h.endSession(c, *session)
	}
	if err != nil {
		return err
	}
	withdrawTicket(c)
	switch {
	case h.WaysIn.vouchedNames(c.Request()) != nil:
		return h.RedirectWithNotice(c, paths.Home, nil, message.New("You are still logged in, by your company's proxy. Log out there."))
	case session != nil && session.Issuer != "":
		return h.RedirectWithNotice(c, paths.Login, nil, message.New("You have logged out of Rollcall. On a shared computer, log out of your identity provider too."))
	}
	return h.RedirectWithNotice(c, paths.Login, nil, message.New("You have logged out."))
}
