package handlers

import (
	"context"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/service/account"
	"rollcall/service/fault"
	"rollcall/service/report"
	"rollcall/views"
	"rollcall/views/paths"
)

// LinkURL is the whole address that a link opens at.
func LinkURL(ctx context.Context, link report.Link) string {
	return URL(ctx, paths.SharedLink(link.Token))
}

// LogLink records that a link was made or revoked. It names the link by its id, which does not open it.
func LogLink(ctx context.Context, accounts *account.Accounts, action account.Action, link report.Link) error {
	return Log(ctx, accounts, action, fmt.Sprintf("the %s %q, by the %s link %s", link.Subject.Kind, link.Title, views.Liveness(link.Frozen), link.ID))
}

func subjectOf(c echo.Context) report.Subject {
	return report.Subject{Kind: report.Kind(c.QueryParam("kind")), ID: c.QueryParam("id")}
}

// linksOf gathers the links of a subject, or all for the zero Subject.
func (p *Pages) linksOf(c echo.Context, subject report.Subject) (*views.SharePage, error) {
	ctx := c.Request().Context()
	frame, err := p.frame(c)
	if err != nil {
		return nil, err
	}
	page := &views.SharePage{Form: views.Form{Frame: frame}, Subject: subject}
	links, err := p.Reports.Links(ctx, subject)
	for _, link := range links {
		page.Listed = append(page.Listed, views.ListedLink{Link: link, URL: LinkURL(ctx, link)})
	}
	return page, err
}

func (p *Pages) sharePage(c echo.Context) (*views.SharePage, error) {
	subject := subjectOf(c)
	heading, err := p.Reports.Heading(c.Request().Context(), subject)
	if err != nil {
		return nil, err
	}
	page, err := p.linksOf(c, subject)
	if err == nil {
		page.Title = heading.Title
	}
	return page, err
}

func (p *Pages) allLinks(c echo.Context) error {
	page, err := p.linksOf(c, report.Subject{})
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.AllLinks(page))
}

// Share shows the links of a report or a dashboard, and the form for another. Without one it lists every link.
func (p *Pages) Share(c echo.Context) error {
	if subjectOf(c) == (report.Subject{}) {
		return p.allLinks(c)
	}
	page, err := p.sharePage(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.Share(page))
}

// CreateLink makes a link.
func (p *Pages) CreateLink(c echo.Context) error {
	page, err := p.sharePage(c)
	if err != nil {
		return err
	}
	if err := bindForm(c, &page.Typed); err != nil {
		return err
	}
	ctx := c.Request().Context()
	link, err := p.Reports.Share(ctx, Actor(c).String(), page.Subject, page.Typed)
	if err != nil {
		return redraw(c, &page.Problem, err, views.Share(page))
	}
	if err := LogLink(ctx, p.Accounts, account.Shared, link); err != nil {
		return err
	}
	return p.done(c, paths.Share, views.SubjectParams(page.Subject), "Made a "+views.Liveness(link.Frozen)+" link. Copy it from the list.")
}

// RevokeLink ends a link, and leads back to the list that it stood in.
func (p *Pages) RevokeLink(c echo.Context) error {
	ctx := c.Request().Context()
	link, err := p.Reports.Revoke(ctx, c.Param("id"))
	if err == nil {
		err = LogLink(ctx, p.Accounts, account.Revoked, link)
	}
	// A second click has nothing left to revoke, and wants the same page.
	if err != nil && fault.From(err).Code != fault.NotFound {
		return err
	}
	return p.done(c, paths.Share, views.SubjectParams(subjectOf(c)), "Revoked the link. It no longer opens.")
}
