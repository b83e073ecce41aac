package team

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
)

// Credentials is all of a request that Identify reads: its session cookies, its Authorization header and a trusted proxy's.
type Credentials struct {
	cookies []*http.Cookie
	header  http.Header
}

func isSessionCookie(cookie *http.Cookie) bool {
	return strings.HasPrefix(cookie.Name, sessionCookiePrefix)
}

// CredentialsOf returns the credentials of a request, without checking them.
func (h *Handlers) CredentialsOf(r *http.Request) Credentials {
	header := http.Header{echo.HeaderAuthorization: {r.Header.Get(echo.HeaderAuthorization)}}
	for _, name := range h.WaysIn.vouchedNames(r) {
		header.Add(h.WaysIn.Header, name)
	}
	return Credentials{header: header}.with(r.Cookies())
}

// After returns the credentials that a browser holds once it has had a response with this header.
func (c Credentials) After(header http.Header) Credentials {
	return c.with((&http.Response{Header: header}).Cookies())
}

func (c Credentials) with(cookies []*http.Cookie) Credentials {
	c.cookies = slices.Clone(c.cookies)
	for _, cookie := range cookies {
		if isSessionCookie(cookie) {
			c.cookies = slices.DeleteFunc(c.cookies, func(old *http.Cookie) bool { return old.Name == cookie.Name })
			c.cookies = append(c.cookies, &http.Cookie{Name: cookie.Name, Value: cookie.Value})
		}
	}
	slices.SortFunc(c.cookies, func(a, b *http.Cookie) int { return strings.Compare(a.Name, b.Name) })
	return c
}

// String is the same for equal credentials. It is as secret as they are.
func (c Credentials) String() string { return fmt.Sprintf("%q%q", c.cookies, c.header) }

// On returns a copy of a request with these credentials in place of its headers.
func (c Credentials) On(r *http.Request) *http.Request {
	r = r.Clone(r.Context())
	r.Header = c.header.Clone()
	for _, cookie := range c.cookies {
		r.AddCookie(cookie)
	}
	return r
}
