// Package pages holds what the handlers of all pages share: the frame around a page,
// rendering, reading forms, and the notice that follows a change.
package pages

import (
	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/locale"
	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/act"
	"rollcall/service/delivery"
	"rollcall/service/intake"
	"rollcall/service/report"
	"rollcall/views/layout"
)

// Site is what the handlers of all pages work with.
type Site struct {
	Service *service.Service
	// Accounts is nil where there is no login.
	Accounts   *account.Accounts
	Reports    *report.Reports
	Deliveries *delivery.Deliveries
	Intake     *intake.Intake
	// Acts does all that the activity log records.
	Acts *act.Acts
	// Sections is the entries of the sidebar.
	Sections []layout.Section
	// Needs is the permission that each page needs, by its path, so that links to forbidden pages are left out.
	Needs map[string]account.Permission
	Links layout.Links
	Demo  bool
	// Frameable says that some other site may show share links in a frame.
	Frameable bool
	// Languages are those that the reader may switch to.
	Languages locale.Languages
}

// Frame gathers what surrounds every page. It reads the time from the store, takes the waiting notice, and
// gives the page's charts their annotations.
func (s *Site) Frame(c echo.Context) (frame layout.Frame, err error) {
	frame = s.BareFrame(c)
	frame.Done = s.TakeNotice(c)
	s.annotateCharts(c, frame)
	frame.Now, err = s.Service.Now(c.Request().Context())
	return frame, err
}

// BareFrame is a frame without the time and the notice. It asks nothing of the store.
func (s *Site) BareFrame(c echo.Context) layout.Frame {
	frame := layout.Frame{Links: s.LinksFor(c), Demo: s.Demo, Actor: handlers.Actor(c), Logins: s.Accounts != nil, Sections: s.Sections, Needs: s.Needs}
	frame.TotalsOnly = !frame.May(account.Edit)
	return frame
}
