package data

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/query"
	view "rollcall/views/data"
	"rollcall/views/paths"
)

func (h *Handlers) attachedPage(c echo.Context) (page *view.AttachedPage, err error) {
	page = &view.AttachedPage{}
	if page.Frame, err = h.Frame(c); err != nil {
		return nil, err
	}
	page.Attached, err = h.Service.Attachments(c.Request().Context())
	return page, err
}

// showAttached renders the page. After a scan or a change, it offers the dashboard that the attachments support.
func (h *Handlers) showAttached(c echo.Context, page *view.AttachedPage) (err error) {
	if len(page.Attached) > 0 && (page.Found != nil || page.Done != "") {
		if page.Offer, err = h.Offer(c); err != nil {
			return err
		}
	}
	return pages.Render(c, http.StatusOK, view.Attached(page))
}

// ListAttached lists the attachments, without reading the source. The URL may fill in the form for a new one.
func (h *Handlers) ListAttached(c echo.Context) error {
	page, err := h.attachedPage(c)
	if err != nil {
		return err
	}
	if err := pages.BindQuery(c, &page.Typed); err != nil {
		return err
	}
	return h.showAttached(c, page)
}

// Discover scans the source, and shows the list of attachments with the proposals of that scan. If the source is
// down the page says so, and the attachments can still be managed.
func (h *Handlers) Discover(c echo.Context) error {
	page, err := h.attachedPage(c)
	if err != nil {
		return err
	}
	if page.Found, err = h.Service.Discover(c.Request().Context(), nil); err != nil {
		if page.Problem = fault.From(err); page.Problem.Code != fault.Unavailable {
			return err
		}
		return pages.Render(c, handlers.Status(page.Problem.Code), view.Attached(page))
	}
	return h.showAttached(c, page)
}

// Archive copies into the store, now, the days of the attachment that the URL names.
func (h *Handlers) Archive(c echo.Context) error {
	copied, err := h.Service.Archive(c.Request().Context(), c.QueryParam("name"), nil)
	if err != nil {
		return err
	}
	notice := message.New("Archived %s of %s.", message.Count(copied.Days, "day"), query.Quote(copied.Name))
	return h.RedirectWithNotice(c, paths.Attached, nil, view.AttachNotice(notice, copied.NoteMessages()))
}

// Detach asks whether to end the attachment that the URL names, and ends it when that page is posted.
func (h *Handlers) Detach(c echo.Context) error {
	page, err := h.attachedPage(c)
	if err != nil {
		return err
	}
	name := c.QueryParam("name")
	at := slices.IndexFunc(page.Attached, func(a service.Attachment) bool { return a.Name == name })
	if at < 0 {
		return fault.New(fault.NotFound, "nothing is attached under the name %.200s", query.Quote(name))
	}
	dependents, err := h.Reports.DependentsOfAttachment(c.Request().Context(), name)
	if err != nil {
		return err
	}
	if !isConfirmed(c) {
		return pages.Render(c, http.StatusOK, view.ConfirmDetach(page, page.Attached[at], dependents))
	}
	if err = pages.CheckListed(c, dependents); err == nil {
		err = h.Acts.Detach(c.Request().Context(), handlers.Actor(c), name)
	}
	if err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.ConfirmDetach(page, page.Attached[at], dependents))
	}
	return h.RedirectWithNotice(c, paths.Attached, nil, pages.WithDependents(message.New("Detached %s.", query.Quote(name)), dependents))
}

// Refresh forgets what was read of attached keys, and leads back to the page that the URL gives as back.
func (h *Handlers) Refresh(c echo.Context) error {
	back, err := url.Parse(c.QueryParam("back"))
	if err != nil || back.Host != "" || !strings.HasPrefix(back.Path, "/") || strings.HasPrefix(back.Path, "//") {
		return fault.Invalid("back", "back is the path of a page of this dashboard")
	}
	h.Service.Refresh()
	return c.Redirect(http.StatusSeeOther, h.Links.To((&url.URL{Path: back.Path}).EscapedPath(), back.Query()))
}
