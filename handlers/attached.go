package handlers

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/fault"
	"rollcall/service/query"
	"rollcall/views"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

func (p *Pages) attachedPage(c echo.Context) (page *views.AttachedPage, err error) {
	page = &views.AttachedPage{}
	if page.Frame, err = p.frame(c); err != nil {
		return nil, err
	}
	page.Attached, err = p.Service.Attachments(c.Request().Context())
	return page, err
}

// Attached lists the attachments, without reading the source. The URL may fill in the form for a new one.
func (p *Pages) Attached(c echo.Context) error {
	page, err := p.attachedPage(c)
	if err != nil {
		return err
	}
	if err := formDecoder.Decode(&page.Typed, c.QueryParams()); err != nil {
		return fault.New(fault.InvalidInput, "the form cannot be read: %w", err)
	}
	return render(c, http.StatusOK, views.Attached(page))
}

// Discover is the same page with the proposals of a scan. Attachments can still be managed while the source is down.
func (p *Pages) Discover(c echo.Context) error {
	page, err := p.attachedPage(c)
	if err != nil {
		return err
	}
	if page.Found, err = p.Service.Discover(c.Request().Context(), nil); err != nil {
		if page.Problem = fault.From(err); page.Problem.Code != fault.Unavailable {
			return err
		}
		return render(c, statuses[page.Problem.Code], views.Attached(page))
	}
	return render(c, http.StatusOK, views.Attached(page))
}

// Archive copies the days of the URL's attachment now.
func (p *Pages) Archive(c echo.Context) error {
	copied, err := p.Service.Archive(c.Request().Context(), c.QueryParam("name"), nil)
	if err != nil {
		return err
	}
	notice := "Archived " + ui.Plural(int64(copied.Days), "day") + " of " + query.Quote(copied.Name) + "."
	return p.done(c, paths.Attached, nil, strings.Join(append([]string{notice}, copied.Notes...), " "))
}

// Detach asks about the URL's attachment, and ends it when that is posted.
func (p *Pages) Detach(c echo.Context) error {
	page, err := p.attachedPage(c)
	if err != nil {
		return err
	}
	name := c.QueryParam("name")
	at := slices.IndexFunc(page.Attached, func(a service.Attachment) bool { return a.Name == name })
	if at < 0 {
		return fault.New(fault.NotFound, "nothing is attached under the name %.200s", query.Quote(name))
	}
	if !confirmed(c) {
		return render(c, http.StatusOK, views.ConfirmDetach(page, page.Attached[at]))
	}
	if err := p.Service.Detach(c.Request().Context(), name); err != nil {
		return redraw(c, &page.Problem, err, views.ConfirmDetach(page, page.Attached[at]))
	}
	if err := Log(c.Request().Context(), p.Accounts, account.Changed, account.Detached(name)); err != nil {
		return err
	}
	return p.done(c, paths.Attached, nil, "Detached "+query.Quote(name)+".")
}

// Refresh forgets what was read of attached keys, and goes back to the question.
func (p *Pages) Refresh(c echo.Context) error {
	back, err := url.Parse(c.QueryParam("back"))
	if err != nil || back.Host != "" || !strings.HasPrefix(back.Path, "/") || strings.HasPrefix(back.Path, "//") {
		return fault.Invalid("back", "back is the path of a page of this dashboard")
	}
	p.Service.Refresh()
	return c.Redirect(http.StatusSeeOther, p.Links.To((&url.URL{Path: back.Path}).EscapedPath(), back.Query()))
}
