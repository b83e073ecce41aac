package web

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/service/fault"
	"rollcall/views/paths"
)

// contentPolicy lacks its end: who may frame the page.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors"

func securityHeaders(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set("Content-Security-Policy", contentPolicy+" 'none'")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Permissions-Policy", "camera=(), geolocation=(), microphone=()")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Frame-Options", "DENY")
		header.Set("X-Robots-Tag", "noindex")
		header.Set("Cache-Control", "no-store") // or Back would show a private page after logging out
		if ownsHost(c.Request()) {
			header.Set("Strict-Transport-Security", "max-age=31536000")
		}
		return next(c)
	}
}

// ownsHost reports whether a request came by our own TLS to the usual port of a name. Strict-Transport-Security binds
// every port of a name, so from another port, or on localhost, it would shut out the neighbours that speak plain HTTP.
func ownsHost(r *http.Request) bool {
	return r.TLS != nil && (&url.URL{Host: r.Host}).Port() == "" && !isLoopback(r.Host)
}

// loopbackOnly stops DNS rebinding: with no login, a site that pointed its own
// name at 127.0.0.1 could otherwise read everything through a visitor's browser.
func loopbackOnly(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if !isLoopback(c.Request().Host) {
			return fault.New(fault.Forbidden, "Rollcall has no login, so it answers only at localhost or a loopback address such as 127.0.0.1.")
		}
		return next(c)
	}
}

func isLoopback(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback()
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// sameOrigin refuses a write that a browser makes on behalf of another site, unless it is an SDK's, which needs a token.
func sameOrigin(base url.URL) echo.MiddlewareFunc {
	protection := http.NewCrossOriginProtection()
	if base.Host != "" {
		// A proxy may replace the Host, with which an Origin is otherwise compared.
		_ = protection.AddTrustedOrigin(base.Scheme + "://" + base.Host) // fails only without a scheme
	}
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if !paths.IsSDK(c.Path()) && protection.Check(c.Request()) != nil {
				return fault.New(fault.Forbidden, "a page of another site may not write to Rollcall; send events from your server")
			}
			return next(c)
		}
	}
}
