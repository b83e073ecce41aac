package handlers

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/fault"
	"rollcall/views"
	"rollcall/views/paths"
)

// Audiences lists the saved audiences.
func (p *Pages) Audiences(c echo.Context) error {
	frame, err := p.frame(c)
	if err != nil {
		return err
	}
	list, err := p.Service.Audiences(c.Request().Context())
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.Audiences(frame, list.Audiences))
}

// NewAudience shows the form of a new audience, with the query of the URL if it has one.
func (p *Pages) NewAudience(c echo.Context) (err error) {
	page := views.AudienceForm{Typed: service.Audience{Query: c.QueryParam("query")}}
	if page.Frame, err = p.frame(c); err != nil {
		return err
	}
	return render(c, http.StatusOK, views.EditAudience(&page))
}

// CreateAudience saves a new audience. It never replaces one.
func (p *Pages) CreateAudience(c echo.Context) (err error) {
	var page views.AudienceForm
	if err := bindForm(c, &page.Typed); err != nil {
		return err
	}
	if page.Frame, err = p.frame(c); err != nil {
		return err
	}
	return p.saveAudience(c, &page, p.Service.CreateAudience)
}

// EditAudience shows the form of a saved audience. A query in the URL stands in for the saved one.
func (p *Pages) EditAudience(c echo.Context) error {
	page, err := p.audienceForm(c)
	if err != nil {
		return err
	}
	page.Typed = page.Saved.Audience
	page.Typed.Query = cmp.Or(c.QueryParam("query"), page.Typed.Query)
	return render(c, http.StatusOK, views.EditAudience(page))
}

// UpdateAudience redefines a saved audience.
func (p *Pages) UpdateAudience(c echo.Context) error {
	page, err := p.audienceForm(c)
	if err != nil {
		return err
	}
	if err := bindForm(c, &page.Typed); err != nil {
		return err
	}
	page.Typed.Name = page.Saved.Name
	return p.saveAudience(c, page, p.Service.SaveAudience)
}

func (p *Pages) saveAudience(c echo.Context, page *views.AudienceForm, save func(context.Context, service.Audience) error) error {
	if err := save(c.Request().Context(), page.Typed); err != nil {
		return redraw(c, &page.Problem, err, views.EditAudience(page))
	}
	return p.done(c, paths.Audiences, nil, "Saved "+strings.TrimSpace(page.Typed.Name)+". Any question can now use its name.")
}

// ConfirmDeleteAudience asks before an audience is deleted.
func (p *Pages) ConfirmDeleteAudience(c echo.Context) error {
	page, err := p.audienceForm(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.DeleteAudience(page))
}

// DeleteAudience deletes an audience that no other one uses.
func (p *Pages) DeleteAudience(c echo.Context) error {
	page, err := p.audienceForm(c)
	if err != nil {
		return err
	}
	if err := p.Service.DeleteAudience(c.Request().Context(), page.Saved.Name); err != nil {
		return redraw(c, &page.Problem, err, views.DeleteAudience(page))
	}
	if err := Log(c.Request().Context(), p.Accounts, account.Deleted, "the saved audience "+page.Saved.Name); err != nil {
		return err
	}
	return p.done(c, paths.Audiences, nil, "Deleted "+page.Saved.Name+".")
}

// audienceForm begins a page about the saved audience that the URL names.
func (p *Pages) audienceForm(c echo.Context) (page *views.AudienceForm, err error) {
	page = new(views.AudienceForm)
	if page.Saved, err = p.savedAudience(c, c.QueryParam("name")); err != nil {
		return nil, err
	}
	if page.Saved == nil {
		return nil, fault.New(fault.NotFound, "There is no saved audience named %.200q.", c.QueryParam("name"))
	}
	page.Frame, err = p.frame(c)
	return page, err
}

// savedAudience is nil if there is none of that name.
func (p *Pages) savedAudience(c echo.Context, name string) (*service.SavedAudience, error) {
	list, err := p.Service.Audiences(c.Request().Context())
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(list.Audiences, func(a service.SavedAudience) bool { return a.Name == name }); i >= 0 {
		return &list.Audiences[i], nil
	}
	return nil, nil
}
