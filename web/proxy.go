package web

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/views/paths"
)

// applyBaseURL records where the client reaches the server, and takes the base path off a request if the proxy has
// left it on.
func applyBaseURL(base url.URL) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			reached := base
			if reached.Host == "" {
				reached.Scheme, reached.Host = "http", c.Request().Host
				if c.Scheme() == "https" {
					reached.Scheme = "https"
				}
			}
			target := *c.Request().URL
			if rest, ok := strings.CutPrefix(target.Path, base.Path); ok && base.Path != "" && (rest == "" || rest[0] == '/') {
				if target.Path, target.RawPath = rest, strings.TrimPrefix(target.RawPath, base.Path); rest == "" {
					target.Path = paths.Home
				}
				c.Request().URL = &target
			}
			handlers.SetBaseURL(c, reached) // last, since it copies the request, and Echo routes by the original
			return next(c)
		}
	}
}

// clientAddress finds the client's IP address. It follows X-Forwarded-For back for as long as a trusted proxy
// wrote it.
func clientAddress(trusted []netip.Prefix) echo.IPExtractor {
	options := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, prefix := range trusted {
		options = append(options, echo.TrustIPRange(&net.IPNet{
			IP: prefix.Masked().Addr().AsSlice(), Mask: net.CIDRMask(prefix.Bits(), prefix.Addr().BitLen()),
		}))
	}
	extract := echo.ExtractIPFromXFFHeader(options...)
	return func(r *http.Request) string {
		return extract(&http.Request{RemoteAddr: r.RemoteAddr, Header: http.Header{echo.HeaderXForwardedFor: forwardedFor(r)}})
	}
}

// forwardedFor lists the addresses of X-Forwarded-For without the ports that some proxies add, which Echo cannot read.
func forwardedFor(r *http.Request) (addresses []string) {
	for _, line := range r.Header.Values(echo.HeaderXForwardedFor) {
		for address := range strings.SplitSeq(line, ",") {
			if withPort, err := netip.ParseAddrPort(strings.TrimSpace(address)); err == nil {
				address = withPort.Addr().String()
			}
			addresses = append(addresses, address)
		}
	}
	return addresses
}
