package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/views"
	"rollcall/views/paths"
)

// Tokens lists the API tokens.
func (p *Pages) Tokens(c echo.Context) error {
	page, err := p.tokensPage(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.Tokens(page))
}

// AddToken shows the new token in its answer: a redirect would have to keep it somewhere.
func (p *Pages) AddToken(c echo.Context) error {
	var typed views.Grant
	if err := bindForm(c, &typed); err != nil {
		return err
	}
	secret, refusal := p.Accounts.AddToken(c.Request().Context(), Actor(c), typed.Name, typed.Role)
	page, err := p.tokensPage(c)
	if err != nil {
		return err
	}
	if refusal != nil {
		page.Typed = typed
		return redraw(c, &page.Problem, refusal, views.Tokens(page))
	}
	page.Secret = secret
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	return render(c, http.StatusOK, views.Tokens(page))
}

func (p *Pages) tokensPage(c echo.Context) (page *views.TokensPage, err error) {
	page = new(views.TokensPage)
	if page.Tokens, err = p.Accounts.Tokens(c.Request().Context()); err != nil {
		return nil, err
	}
	page.Frame, err = p.frame(c)
	return page, err
}

// ConfirmRemoveToken asks first, since a token cannot be brought back.
func (p *Pages) ConfirmRemoveToken(c echo.Context) error {
	frame, err := p.frame(c)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, views.RemoveToken(frame, c.QueryParam("name")))
}

// RemoveToken ends the token that the URL names.
func (p *Pages) RemoveToken(c echo.Context) error {
	name := c.QueryParam("name")
	if err := p.Accounts.RemoveToken(c.Request().Context(), Actor(c), name); err != nil {
		return err
	}
	return p.done(c, paths.Tokens, nil, "Removed the token "+name+".")
}
