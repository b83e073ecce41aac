package handlers

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"rollcall/service/report"
	"rollcall/views/paths"
)

type rootKey struct{}

// SetRoot says where the client reaches the dashboard: a scheme, a host, and a path with no slash at its end.
func SetRoot(c echo.Context, root url.URL) {
	c.SetRequest(c.Request().WithContext(context.WithValue(c.Request().Context(), rootKey{}, root)))
}

func rootOf(ctx context.Context) *url.URL {
	root, _ := ctx.Value(rootKey{}).(url.URL)
	return &root
}

// URL is the whole address of one of the server's paths, for use outside its pages.
func URL(ctx context.Context, path string) string { return rootOf(ctx).String() + path }

// Origin is the server as the client reaches it, such as http://localhost:8080.
func Origin(c echo.Context) string {
	root := rootOf(c.Request().Context())
	return root.Scheme + "://" + root.Host
}

// NewCookie has the attributes of all of Rollcall's cookies. Negative seconds remove it.
func NewCookie(c echo.Context, name, value string, seconds int) *http.Cookie {
	root := rootOf(c.Request().Context())
	return &http.Cookie{
		Name: name, Value: value, Path: cmp.Or(root.Path, "/"), MaxAge: seconds,
		HttpOnly: true, Secure: root.Scheme == "https", SameSite: http.SameSiteLaxMode,
	}
}

// LinkURL is the whole address that a link opens at.
func LinkURL(ctx context.Context, link report.Link) string {
	return URL(ctx, paths.SharedLink(link.Token))
}
