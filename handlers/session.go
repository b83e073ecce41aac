package handlers

import (
	"encoding/gob"
	"strings"

	"github.com/gorilla/sessions"
	"github.com/labstack/echo/v4"

	"rollcall/service/account"
)

const (
	sessionCookie = "rollcall_session"
	sessionValue  = "session"
)

func init() { gob.Register(account.Session{}) }

// Identify finds who makes a request, by its token or its cookie. Where there are no accounts, everyone is an admin.
func (p *Pages) Identify(c echo.Context) (account.Actor, error) {
	ctx := c.Request().Context()
	if p.Accounts == nil {
		return account.Actor{Name: "guest", Role: account.Admin}, nil
	}
	// Any other scheme is meant for a proxy in front.
	if scheme, token, _ := strings.Cut(c.Request().Header.Get(echo.HeaderAuthorization), " "); strings.EqualFold(scheme, "Bearer") {
		return p.Accounts.Bearer(ctx, strings.TrimSpace(token))
	}
	session, err := p.session(c)
	if session == nil {
		return account.Actor{}, err
	}
	return p.Accounts.Resume(ctx, *session)
}

// cookies reads its key every time, so that all servers follow a store that is restored.
func (p *Pages) cookies(c echo.Context) (*sessions.CookieStore, error) {
	key, err := p.Accounts.CookieKey(c.Request().Context())
	if err != nil {
		return nil, err
	}
	store, like := sessions.NewCookieStore(key), newCookie(c, sessionCookie, "", 0)
	store.Options = &sessions.Options{Path: like.Path, HttpOnly: like.HttpOnly, Secure: like.Secure, SameSite: like.SameSite}
	store.MaxAge(int(account.SessionLifetime.Seconds()))
	return store, nil
}

// session is nil without a cookie that this store has signed. It may have ended.
func (p *Pages) session(c echo.Context) (*account.Session, error) {
	if len(c.Request().CookiesNamed(sessionCookie)) == 0 {
		return nil, nil
	}
	store, err := p.cookies(c)
	if err != nil {
		return nil, err
	}
	cookie, _ := store.New(c.Request(), sessionCookie) // one that cannot be verified has no values
	if session, ok := cookie.Values[sessionValue].(account.Session); ok {
		return &session, nil
	}
	return nil, nil
}

// logIn checks a password, and gives the browser its session.
func (p *Pages) logIn(c echo.Context, name, password string) error {
	session, err := p.Accounts.Login(c.Request().Context(), c.RealIP(), name, password)
	if err != nil {
		return err
	}
	store, err := p.cookies(c)
	if err != nil {
		return err
	}
	cookie := sessions.NewSession(store, sessionCookie)
	cookie.Options, cookie.Values[sessionValue] = store.Options, session
	return cookie.Save(c.Request(), c.Response())
}
