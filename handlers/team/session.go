package team

import (
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"slices"

	"github.com/gorilla/sessions"
	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/service/account"
	"rollcall/service/fault"
)

const (
	// sessionCookiePrefix begins the name of every store's session cookie.
	sessionCookiePrefix = "rollcall_session_"
	sessionValue        = "session"
)

func init() { gob.Register(account.Session{}) }

// Identify finds who makes a request, by the first that it has of a token, a login link's session, a trusted proxy's
// header and any other session. The link comes first since it rescues whoever the proxy has locked out.
// Where there are no accounts, everyone is an admin.
func (h *Handlers) Identify(c echo.Context) (account.Actor, error) {
	ctx := c.Request().Context()
	if h.Accounts == nil {
		return account.Actor{Name: "guest", Role: account.Admin}, nil
	}
	// An Authorization header of any other scheme is meant for a proxy in front.
	if token, sent := handlers.BearerToken(c.Request()); sent {
		return h.Accounts.Bearer(ctx, token)
	}
	session, err := h.readSession(c)
	if err != nil {
		return account.Actor{}, err
	}
	if session != nil && session.ByLink {
		if actor, err := h.Accounts.Resume(ctx, *session); err != nil || actor.Role != "" {
			return actor, err
		}
	}
	if names := h.WaysIn.vouchedNames(c.Request()); len(names) == 1 {
		return h.Accounts.Vouched(ctx, names[0])
	} else if len(names) > 1 {
		return account.Actor{}, fault.New(fault.Forbidden, "The proxy has named more than one account. It must replace the header, and not add to it.")
	}
	if session == nil || !h.WaysIn.admits(*session) {
		return account.Actor{}, nil
	}
	return h.Accounts.Resume(ctx, *session)
}

// cookieStore returns what signs and verifies session cookies, and the cookie's name. It reads the key every time,
// so that all servers follow a store that is restored. Each store's cookie has a name of its own, since a browser
// shares cookies among all the ports of a host.
func (h *Handlers) cookieStore(c echo.Context) (store *sessions.CookieStore, name string, err error) {
	key, err := h.Accounts.CookieKey(c.Request().Context())
	if err != nil {
		return nil, "", err
	}
	// The prefix tells a restored copy, which has the same key, from its original.
	digest := sha256.Sum256(slices.Concat([]byte(h.Service.Home().Store.Prefix()), key))
	name = sessionCookiePrefix + hex.EncodeToString(digest[:4])
	store, like := sessions.NewCookieStore(key), handlers.NewCookie(c, name, "", 0)
	store.Options = &sessions.Options{Path: like.Path, HttpOnly: like.HttpOnly, Secure: like.Secure, SameSite: like.SameSite}
	store.MaxAge(int(account.SessionLifetime.Seconds()))
	return store, name, nil
}

// readSession returns the session in the request's cookie, or nil if this store has signed none. It does not check
// whether the session has ended.
func (h *Handlers) readSession(c echo.Context) (*account.Session, error) {
	if !slices.ContainsFunc(c.Cookies(), isSessionCookie) {
		return nil, nil
	}
	store, cookieName, err := h.cookieStore(c)
	if err != nil {
		return nil, err
	}
	cookie, _ := store.New(c.Request(), cookieName) // one that cannot be verified has no values
	if session, ok := cookie.Values[sessionValue].(account.Session); ok {
		return &session, nil
	}
	return nil, nil
}

// startSession checks a password, and gives the browser its session.
func (h *Handlers) startSession(c echo.Context, name, password string) error {
	session, err := h.Accounts.Login(c.Request().Context(), c.RealIP(), name, password)
	if err != nil {
		return err
	}
	return h.keepSession(c, session)
}

// keepSession gives the browser a session. The rest of the request is that person's.
func (h *Handlers) keepSession(c echo.Context, session account.Session) error {
	store, cookieName, err := h.cookieStore(c)
	if err != nil {
		return err
	}
	actor, err := h.Accounts.Resume(c.Request().Context(), session)
	if err != nil {
		return err
	}
	handlers.SetActor(c, actor)
	store.Options.MaxAge = int(session.Expires - h.Service.Home().Now().Unix())
	cookie := sessions.NewSession(store, cookieName)
	cookie.Options, cookie.Values[sessionValue] = store.Options, session
	return cookie.Save(c.Request(), c.Response())
}

// endSession ends the browser's session, and takes its cookie away.
func (h *Handlers) endSession(c echo.Context, session account.Session) error {
	if err := h.Accounts.Logout(c.Request().Context(), session); err != nil {
		return err
	}
	_, cookieName, err := h.cookieStore(c)
	if err == nil {
		c.SetCookie(handlers.NewCookie(c, cookieName, "", -1))
	}
	return err
}
