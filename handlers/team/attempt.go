package team

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/securecookie"
	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/internal/signon"
	"rollcall/views/paths"
)

// Each sign-on under way has a signed cookie, named after its state. So tabs do not disturb each other, any server
// can finish it, and nothing is written to Redis.
const (
	attemptCookiePrefix = "rollcall_signon_"
	attemptLifetime     = 15 * time.Minute
	// maxAttempts is how many a browser keeps, and maxNextBytes leaves a cookie within the 4,096 bytes that it allows.
	maxAttempts  = 5
	maxNextBytes = 1800
)

// attempt is a sign-on under way.
type attempt struct {
	Secrets signon.Attempt
	// Next is the page to return to.
	Next string
	// Expires is in Unix seconds.
	Expires int64
}

func (h *Handlers) attemptCodec(c echo.Context) (*securecookie.SecureCookie, error) {
	key, err := h.Accounts.CookieKey(c.Request().Context())
	return securecookie.New(key, nil).MaxAge(0), err
}

func (h *Handlers) setAttemptCookie(c echo.Context, name, value string, seconds int) {
	cookie := handlers.NewCookie(c, name, value, seconds)
	cookie.Path = h.Links.To(paths.SignOn, nil)
	c.SetCookie(cookie)
}

// keepAttempt gives the browser an attempt to hold.
func (h *Handlers) keepAttempt(c echo.Context, secrets signon.Attempt, next string) error {
	codec, err := h.attemptCodec(c)
	if err != nil {
		return err
	}
	if len(next) > maxNextBytes {
		next = paths.Home
	}
	name := attemptCookiePrefix + secrets.State
	value, err := codec.Encode(name, attempt{secrets, next, h.Service.Home().Now().Add(attemptLifetime).Unix()})
	if err != nil {
		return err
	}
	// A browser sends the oldest first.
	held := slices.DeleteFunc(c.Cookies(), func(cookie *http.Cookie) bool { return !strings.HasPrefix(cookie.Name, attemptCookiePrefix) })
	for _, old := range held[:max(len(held)+1-maxAttempts, 0)] {
		h.setAttemptCookie(c, old.Name, "", -1)
	}
	h.setAttemptCookie(c, name, value, int(attemptLifetime.Seconds()))
	return nil
}

// takeAttempt takes from the browser its attempt that has a state. It returns nil if there is none, or if it is too old.
func (h *Handlers) takeAttempt(c echo.Context, state string) (*attempt, error) {
	cookies := c.Request().CookiesNamed(attemptCookiePrefix + state)
	if len(cookies) == 0 {
		return nil, nil
	}
	codec, err := h.attemptCodec(c)
	if err != nil {
		return nil, err
	}
	cookie := cookies[0]
	h.setAttemptCookie(c, cookie.Name, "", -1)
	var begun attempt
	if codec.Decode(cookie.Name, cookie.Value, &begun) == nil && begun.Expires > h.Service.Home().Now().Unix() {
		return &begun, nil
	}
	return nil, nil
}
