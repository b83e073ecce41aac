package team

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/locale"
	"rollcall/service/fault"
	"rollcall/views/paths"
	view "rollcall/views/team"
)

var errNoProvider = fault.New(fault.NotFound, "This server has no single sign-on.")

func callbackURL(c echo.Context) string {
	return handlers.SiteURL(c.Request().Context()) + paths.SignOnCallback
}

// BeginSignOn sends the browser to the provider. A link leads here and no form does, since the pages' form-action
// would stop the redirect.
func (h *Handlers) BeginSignOn(c echo.Context) error {
	if h.WaysIn.Provider == nil {
		return errNoProvider
	}
	next := pages.LocalTarget(c.QueryParam("next"))
	secrets, page, err := h.WaysIn.Provider.Begin(c.Request().Context(), callbackURL(c))
	if err != nil {
		h.Log.Error("the identity provider cannot be used", "error", err.Error())
		return h.refuseSignOn(c, next, fault.New(fault.Unavailable, "The identity provider cannot be used just now. Try again in a moment; the server's log has the cause."))
	}
	if err := h.keepAttempt(c, secrets, next); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, page)
}

// FinishSignOn takes the browser back from the provider, and begins its session.
func (h *Handlers) FinishSignOn(c echo.Context) error {
	if h.WaysIn.Provider == nil {
		return errNoProvider
	}
	begun, err := h.takeAttempt(c, c.QueryParam("state"))
	if err != nil {
		return err
	}
	if begun == nil {
		// Back leads to the provider's page, which answers the finished attempt once more.
		if actor, err := h.Identify(c); err == nil && actor.Role != "" {
			return c.Redirect(http.StatusSeeOther, h.Links.To(paths.Home, nil))
		}
		h.Log.Warn("sign-on refused", "client", c.RealIP(), "error", "the browser holds no attempt with that state")
		return h.refuseSignOn(c, paths.Home, fault.New(fault.Unauthorized, "This sign-on was not begun in this browser, or took too long. Try again."))
	}
	if err := h.signOn(c, begun); err != nil {
		if refusal := fault.From(err); refusal.Code.BadInput() {
			return h.refuseSignOn(c, begun.Next, refusal)
		}
		return err
	}
	return c.Redirect(http.StatusSeeOther, h.Links.To(begun.Next, nil))
}

func (h *Handlers) signOn(c echo.Context, begun *attempt) error {
	ctx := c.Request().Context()
	if code := c.QueryParam("error"); code != "" {
		said := fmt.Sprintf("%.300s", strings.TrimSuffix(code+": "+c.QueryParam("error_description"), ": "))
		h.Log.Warn("sign-on refused", "client", c.RealIP(), "error", said)
		return fault.New(fault.Unauthorized, "The identity provider has not let you in. It says: %s", said)
	}
	id, groups, err := h.WaysIn.Provider.Finish(ctx, begun.Secrets, callbackURL(c), c.QueryParam("code"))
	if err != nil {
		h.Log.Warn("sign-on refused", "client", c.RealIP(), "error", err.Error())
		return fault.New(fault.Unauthorized, "The identity provider's answer could not be verified. Try again; the server's log has the cause.")
	}
	if id.Role == "" {
		cause := "no group has a role"
		if groups == nil {
			cause = "the provider has sent no claim with groups; check --oidc-groups-claim and --oidc-scopes"
		}
		h.Log.Warn("sign-on refused", "client", c.RealIP(), "error", cause, "subject", id.Subject, "groups", fmt.Sprintf("%.2000s", fmt.Sprintf("%q", groups)))
	}
	session, err := h.Accounts.SignOn(ctx, id)
	if err != nil {
		return err
	}
	session.Grants = h.WaysIn.Provider.Grants()
	return h.keepSession(c, session)
}

// refuseSignOn shows the login page with the cause. Its other languages lead to that page, since a sign-on cannot be repeated.
func (h *Handlers) refuseSignOn(c echo.Context, next string, cause *fault.Error) error {
	page := h.loginPage(c)
	page.Next, page.Problem = next, cause
	for i, other := range page.OtherLanguages {
		page.OtherLanguages[i].Href = h.Links.To(paths.Login, url.Values{"next": {next}, locale.Param: {other.Tag}})
	}
	return pages.Render(c, handlers.Status(cause.Code), view.Login(page))
}

// ResumeForm shows the form that the login page has carried, once its owner has signed on in another tab.
func (h *Handlers) ResumeForm(c echo.Context) error {
	if err := pages.BindFormUpTo(c, &struct{}{}, pages.MaxPostedBytes); err != nil {
		return err
	}
	page := h.loginPage(c)
	if page.Unsent = carriedForm(c); page.Unsent == nil {
		return c.Redirect(http.StatusSeeOther, h.Links.To(paths.Home, nil))
	}
	actor, err := h.Identify(c)
	if err != nil {
		return err
	}
	if actor.Role == "" {
		page.Ticket = issueTicket(c)
		return pages.RenderMistake(c, &page.Problem, fault.New(fault.Unauthorized, "You have not signed on yet."), view.Login(page))
	}
	handlers.SetActor(c, actor)
	return h.showCarried(c, page.Unsent)
}
