package team

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service/account"
	"rollcall/service/message"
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

// AddToken makes a token and shows its text. It does not redirect, since the text would have to be kept where
// every server finds it.
func (h *Handlers) AddToken(c echo.Context) error {
	var typed view.Grant
	if err := pages.BindForm(c, &typed); err != nil {
		return err
	}
	page, err := h.tokensPage(c)
	if err != nil {
		return err
	}
	// A token that was made is shown whatever fails afterwards, such as its line in the log.
	ctx := c.Request().Context()
	var allowance account.Allowance
	if typed.Role == account.Collector { // else its fields are hidden
		allowance, err = account.ParseAllowance(typed.Allow, typed.NewIDs, typed.Rate)
	}
	if err == nil {
		page.Secret, err = h.Acts.AddTokenWith(ctx, page.Actor, typed.Name, typed.Role, allowance)
	}
	if page.Secret == "" {
		page.Typed = typed
	}
	page.ForSDK = typed.Role == account.Collector
	if tokens, err := h.Accounts.Tokens(ctx); err == nil {
		page.Tokens = tokens
	}
	if err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.Tokens(page))
	}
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
	return h.RedirectWithNotice(c, paths.Tokens, nil, message.New("Removed the token %s.", name))
}
