package saved

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/report"
	"rollcall/views/layout"
	"rollcall/views/paths"
	view "rollcall/views/saved"
)

func subjectInURL(c echo.Context) report.Subject {
	return report.Subject{Kind: report.Kind(c.QueryParam("kind")), ID: c.QueryParam("id")}
}

// linksPage loads the links of one report or dashboard, or every link for the zero Subject.
func (h *Handlers) linksPage(c echo.Context, subject report.Subject) (*view.SharePage, error) {
	ctx := c.Request().Context()
	frame, err := h.Frame(c)
	if err != nil {
		return nil, err
	}
	page := &view.SharePage{Form: layout.Form{Frame: frame}, Subject: subject, Frameable: h.Frameable}
	links, err := h.Reports.Links(ctx, subject)
	for _, link := range links {
		page.Listed = append(page.Listed, view.ListedLink{Link: link, URL: handlers.ShareURL(ctx, link)})
	}
	return page, err
}

func (h *Handlers) sharePage(c echo.Context) (*view.SharePage, error) {
	subject := subjectInURL(c)
	heading, err := h.Reports.Heading(c.Request().Context(), subject)
	if err != nil {
		return nil, err
	}
	page, err := h.linksPage(c, subject)
	if err == nil {
		page.Title = heading.Title
	}
	return page, err
}

func (h *Handlers) allLinks(c echo.Context) error {
	page, err := h.linksPage(c, report.Subject{})
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.AllLinks(page))
}

// Share shows the links of the report or dashboard that the URL names, and the form for another. If the URL names
// none, it lists every link.
func (h *Handlers) Share(c echo.Context) error {
	if subjectInURL(c) == (report.Subject{}) {
		return h.allLinks(c)
	}
	page, err := h.sharePage(c)
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.Share(page))
}

// CreateLink makes a share link, and leads back to the list that now has it.
func (h *Handlers) CreateLink(c echo.Context) error {
	page, err := h.sharePage(c)
	if err != nil {
		return err
	}
	if err := pages.BindForm(c, &page.Typed); err != nil {
		return err
	}
	if page.Typed.HadPassword && page.Typed.Password == "" {
		blank := fault.Invalid("password", "it was not kept; type it again, or send the form once more for a link that has none")
		return pages.RenderMistake(c, &page.Problem, blank, view.Share(page))
	}
	link, err := h.Acts.Share(c.Request().Context(), handlers.Actor(c), page.Subject, page.Typed.Sharing)
	if err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.Share(page))
	}
	notice := message.New("Made a live link. Copy it from the list.")
	if link.Frozen {
		notice = message.New("Made a frozen link. Copy it from the list.")
	}
	return h.RedirectWithNotice(c, paths.Share, view.SubjectParams(page.Subject), notice)
}

// RevokeLink ends a link, and leads back to the list that it stood in.
func (h *Handlers) RevokeLink(c echo.Context) error {
	err := h.Acts.Revoke(c.Request().Context(), handlers.Actor(c), c.Param("id"))
	// A second click finds nothing to revoke, and should lead to the same page as the first.
	if err != nil && fault.From(err).Code != fault.NotFound {
		return err
	}
	return h.RedirectWithNotice(c, paths.Share, view.SubjectParams(subjectInURL(c)), message.New("Revoked the link. It no longer opens."))
}
