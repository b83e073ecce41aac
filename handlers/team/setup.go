package team

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/views/layout"
	"rollcall/views/paths"
	view "rollcall/views/team"
)

// SetupForm opens the one-time link that creates the first admin.
func (h *Handlers) SetupForm(c echo.Context) error {
	page, err := h.setupPage(c, c.QueryParam("token"))
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.Setup(page))
}

// Setup creates the first admin, settles the time zone, and logs the admin in.
func (h *Handlers) Setup(c echo.Context) error {
	ctx := c.Request().Context()
	var typed struct {
		Name     string `form:"name"`
		Password string `form:"password"`
		Timezone string `form:"timezone"`
	}
	if err := pages.BindForm(c, &typed); err != nil {
		return err
	}
	page, err := h.setupPage(c, c.Request().Form.Get("token"))
	if err != nil {
		return err
	}
	zone := cmp.Or(typed.Timezone, page.Timezone)
	if page.Name = typed.Name; !page.Settled {
		page.Timezone = zone
	}
	err = h.Accounts.Setup(ctx, page.Token, typed.Name, typed.Password, func() error {
		return fault.InField("timezone", h.Service.SetTimezone(ctx, zone))
	})
	if err != nil {
		if page.Settled && fault.From(err).Field == "timezone" {
			return err // the form has no such field any more
		}
		return pages.RenderMistake(c, &page.Problem, err, view.Setup(page))
	}
	if err := h.startSession(c, typed.Name, typed.Password); err != nil {
		return err
	}
	return h.RedirectWithNotice(c, paths.Home, nil, message.New("You are the first admin. Add your team under People."))
}

func (h *Handlers) setupPage(c echo.Context, token string) (*view.SetupPage, error) {
	ctx := c.Request().Context()
	if err := h.WaysIn.checkPasswords(); err != nil {
		return nil, err
	}
	if err := h.Accounts.CheckSetup(ctx, token); err != nil {
		return nil, err
	}
	zone, settled, err := h.Service.Timezone(ctx)
	if err != nil {
		return nil, err
	}
	page := &view.SetupPage{Form: layout.Form{Frame: h.BareFrame(c)}, Token: token, Settled: settled}
	// A time zone that was only guessed is not filled in, or it might be accepted unread.
	guessed, err := h.Service.TimezoneGuessed(ctx)
	if !guessed {
		page.Timezone = zone.String()
	}
	return page, err
}
