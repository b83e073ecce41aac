package handlers

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/views"
	"rollcall/views/paths"
)

// People lists who can log in.
func (p *Pages) People(c echo.Context) error {
	page, err := p.peoplePage(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.People(page))
}

// AddPerson lets someone new log in.
func (p *Pages) AddPerson(c echo.Context) error {
	page, err := p.peoplePage(c)
	if err != nil {
		return err
	}
	typed := &page.Typed
	if err := bindForm(c, typed); err != nil {
		return err
	}
	if err := p.Accounts.AddPerson(c.Request().Context(), page.Actor, typed.Name, typed.Role, typed.Password); err != nil {
		return redraw(c, &page.Problem, err, views.People(page))
	}
	return p.done(c, paths.People, nil, "Added "+typed.Name+".")
}

func (p *Pages) peoplePage(c echo.Context) (page *views.PeoplePage, err error) {
	page = new(views.PeoplePage)
	if page.People, err = p.Accounts.People(c.Request().Context()); err != nil {
		return nil, err
	}
	page.Frame, err = p.frame(c)
	return page, err
}

// Person shows the forms that change the person whom the URL names.
func (p *Pages) Person(c echo.Context) error {
	page, err := p.personPage(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.Person(page))
}

// SetRole gives someone another role.
func (p *Pages) SetRole(c echo.Context) error {
	return p.changePerson(c, "Changed the role of ", func(ctx context.Context, typed views.Grant) error {
		return p.Accounts.SetRole(ctx, Actor(c), typed.Name, typed.Role)
	})
}

// SetPassword replaces a password that someone else has forgotten.
func (p *Pages) SetPassword(c echo.Context) error {
	return p.changePerson(c, "Changed the password of ", func(ctx context.Context, typed views.Grant) error {
		return p.Accounts.SetPassword(ctx, Actor(c), typed.Name, typed.Password)
	})
}

// RemovePerson takes someone's login away.
func (p *Pages) RemovePerson(c echo.Context) error {
	return p.changePerson(c, "Removed ", func(ctx context.Context, typed views.Grant) error {
		return p.Accounts.RemovePerson(ctx, Actor(c), typed.Name)
	})
}

func (p *Pages) changePerson(c echo.Context, did string, change func(context.Context, views.Grant) error) error {
	page, err := p.personPage(c)
	if err != nil {
		return err
	}
	var typed views.Grant
	if err := bindForm(c, &typed); err != nil {
		return err
	}
	typed.Name = page.Person.Name
	if err := change(c.Request().Context(), typed); err != nil {
		return redraw(c, &page.Problem, err, views.Person(page))
	}
	return p.done(c, paths.People, nil, did+typed.Name+".")
}

func (p *Pages) personPage(c echo.Context) (page *views.PersonPage, err error) {
	page = new(views.PersonPage)
	if page.Person, err = p.Accounts.Person(c.Request().Context(), c.QueryParam("name")); err != nil {
		return nil, err
	}
	page.Frame, err = p.frame(c)
	return page, err
}
