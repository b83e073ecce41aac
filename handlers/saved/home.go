package saved

import (
	"github.com/labstack/echo/v4"

	"rollcall/handlers/pages"
	"rollcall/service/message"
	"rollcall/views/paths"
)

// Home shows the dashboard that was chosen as the home page. If there is none, or the URL has any parameter,
// overview answers instead.
func (h *Handlers) Home(overview echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if c.QueryString() == "" {
			if id, err := h.Reports.HomePage(c.Request().Context()); err != nil {
				return err
			} else if id != "" {
				return h.showDashboard(c, id, true)
			}
		}
		return overview(c)
	}
}

// ChooseHome makes a dashboard the home page, or makes the overview the home page again.
func (h *Handlers) ChooseHome(c echo.Context) error {
	var choice struct {
		Home bool `form:"home"`
	}
	if err := pages.BindForm(c, &choice); err != nil {
		return err
	}
	ctx, id := c.Request().Context(), c.Param("id")
	home, err := h.Reports.HomePage(ctx)
	notice := message.New("This is no longer the home page.")
	if err == nil && choice.Home {
		notice, err = message.New("This is now everyone’s home page."), h.Reports.SetHomePage(ctx, id)
	} else if err == nil && home == id { // a stale page must not undo the choice of another dashboard
		err = h.Reports.SetHomePage(ctx, "")
	}
	if err != nil {
		return err
	}
	return h.RedirectWithNotice(c, paths.Dashboard(id), nil, notice)
}
