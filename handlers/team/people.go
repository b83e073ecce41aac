package team

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service/message"
	"rollcall/views/paths"
	view "rollcall/views/team"
)

// People lists who can log in.
func (h *Handlers) People(c echo.Context) error {
	page, err := h.peoplePage(c)
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.People(page))
}

// AddPerson lets someone new log in.
func (h *Handlers) AddPerson(c echo.Context) error {
	page, err := h.peoplePage(c)
	if err != nil {
		return err
	}
	typed := &page.Typed
	if err := pages.BindForm(c, typed); err != nil {
		return err
	}
	if err := h.addPerson(c, *typed); err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.People(page))
	}
	return h.RedirectWithNotice(c, paths.People, nil, message.Sense("person", "Added %s.", typed.Name))
}

func (h *Handlers) addPerson(c echo.Context, typed view.Grant) error {
	ctx, by := c.Request().Context(), handlers.Actor(c)
	if typed.Password == "" && (h.WaysIn.NoPasswords || h.WaysIn.Header != "") {
		return h.Acts.AddPersonWithoutPassword(ctx, by, typed.Name, typed.Role)
	}
	if err := h.WaysIn.checkPasswords(); err != nil {
		return err
	}
	return h.Acts.AddPerson(ctx, by, typed.Name, typed.Role, typed.Password)
}

func (h *Handlers) peoplePage(c echo.Context) (page *view.PeoplePage, err error) {
	page = &view.PeoplePage{SignOn: h.WaysIn.Provider != nil, Proxy: h.WaysIn.Header != "", Passwords: !h.WaysIn.NoPasswords}
	if page.People, err = h.Accounts.People(c.Request().Context()); err != nil {
		return nil, err
	}
	page.Frame, err = h.Frame(c)
	return page, err
}

// Person shows the forms that change the person whom the URL names.
func (h *Handlers) Person(c echo.Context) error {
	page, err := h.personPage(c)
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.Person(page))
}

// SetRole gives someone another role.
func (h *Handlers) SetRole(c echo.Context) error {
	return h.changePerson(c, func(ctx context.Context, typed view.Grant) (message.Message, error) {
		return message.New("Changed the role of %s.", typed.Name), h.Acts.SetRole(ctx, handlers.Actor(c), typed.Name, typed.Role)
	})
}

// SetPassword replaces a password that someone else has forgotten.
func (h *Handlers) SetPassword(c echo.Context) error {
	if err := h.WaysIn.checkPasswords(); err != nil {
		return err
	}
	return h.changePerson(c, func(ctx context.Context, typed view.Grant) (message.Message, error) {
		return message.New("Changed the password of %s.", typed.Name), h.Acts.SetPassword(ctx, handlers.Actor(c), typed.Name, typed.Password)
	})
}

// EndSessions logs someone out everywhere.
func (h *Handlers) EndSessions(c echo.Context) error {
	return h.changePerson(c, func(ctx context.Context, typed view.Grant) (message.Message, error) {
		return message.New("Ended the sessions of %s.", typed.Name), h.Acts.EndSessions(ctx, handlers.Actor(c), typed.Name)
	})
}

// RemovePerson takes someone's login away.
func (h *Handlers) RemovePerson(c echo.Context) error {
	return h.changePerson(c, func(ctx context.Context, typed view.Grant) (message.Message, error) {
		return message.Sense("person", "Removed %s.", typed.Name), h.Acts.RemovePerson(ctx, handlers.Actor(c), typed.Name)
	})
}

// changePerson applies a posted form to the person whom the URL names. change returns the notice to show if it worked.
func (h *Handlers) changePerson(c echo.Context, change func(context.Context, view.Grant) (notice message.Message, err error)) error {
	page, err := h.personPage(c)
	if err != nil {
		return err
	}
	var typed view.Grant
	if err := pages.BindForm(c, &typed); err != nil {
		return err
	}
	typed.Name = page.Person.Name
	notice, err := change(c.Request().Context(), typed)
	if err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.Person(page))
	}
	return h.RedirectWithNotice(c, paths.People, nil, notice)
}

func (h *Handlers) personPage(c echo.Context) (page *view.PersonPage, err error) {
	page = &view.PersonPage{Passwords: !h.WaysIn.NoPasswords}
	if page.Person, err = h.Accounts.Person(c.Request().Context(), c.QueryParam("name")); err != nil {
		return nil, err
	}
	page.Frame, err = h.Frame(c)
	return page, err
}
