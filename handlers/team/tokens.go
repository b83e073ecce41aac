package team

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/views/paths"
	view "rollcall/views/team"
)

// Tokens lists the API tokens.
func (h *Handlers) Tokens(c echo.Context) error {
	page, err := h.tokensPage(c)
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.Tokens(page))
}

// AddToken makes a token and shows its text. It does not redirect, since the text would have to be kept somewhere
// meanwhile.
func (h *Handlers) AddToken(c echo.Context) error {
	var typed view.Grant
	if err := pages.BindForm(c, &typed); err != nil {
		return err
	}
	secret, refusal := h.Acts.AddToken(c.Request().Context(), handlers.Actor(c), typed.Name, typed.Role)
	page, err := h.tokensPage(c)
	if err != nil {
		return err
	}
	if refusal != nil {
		page.Typed = typed
		return pages.RenderMistake(c, &page.Problem, refusal, view.Tokens(page))
	}
	page.Secret = secret
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	return pages.Render(c, http.StatusOK, view.Tokens(page))
}

func (h *Handlers) tokensPage(c echo.Context) (page *view.TokensPage, err error) {
	page = new(view.TokensPage)
	if page.Tokens, err = h.Accounts.Tokens(c.Request().Context()); err != nil {
		return nil, err
	}
	page.Frame, err = h.Frame(c)
	return page, err
}

// ConfirmRemoveToken asks first, since a token cannot be brought back.
func (h *Handlers) ConfirmRemoveToken(c echo.Context) error {
	frame, err := h.Frame(c)
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.RemoveToken(frame, c.QueryParam("name")))
}

// RemoveToken ends the token that the URL names.
func (h *Handlers) RemoveToken(c echo.Context) error {
	name := c.QueryParam("name")
	if err := h.Acts.RemoveToken(c.Request().Context(), handlers.Actor(c), name); err != nil {
		return err
	}
	return h.RedirectWithNotice(c, paths.Tokens, nil, "Removed the token "+name+".")
}
