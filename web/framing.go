package web

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/service/message"
	"rollcall/views/paths"
)

// FrameOrigin is a site whose pages may show share links in a frame. It can hold only what is safe in a header.
type FrameOrigin struct{ origin string }

// originPattern is the sources of a Content-Security-Policy that name one origin. They have no form for an IPv6 address.
var originPattern = regexp.MustCompile(`^(https?://[a-z0-9-]+(?:\.[a-z0-9-]+)*(?::(\d+))?)/?$`)

// UnmarshalText reads an origin such as https://grafana.example.com.
func (o *FrameOrigin) UnmarshalText(text []byte) error {
	if m := originPattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(string(text)))); m != nil {
		if _, err := strconv.ParseUint(m[2], 10, 16); m[2] == "" || err == nil {
			o.origin = m[1]
			return nil
		}
	}
	return message.Errorf("%q is not an origin such as https://grafana.example.com or http://10.0.0.5:3000: it has a name in ASCII or an IPv4 address, and no path or *", text)
}

// allowFraming loosens the securityHeaders of share links, with their failures, and of the assets that they load.
func allowFraming(origins []FrameOrigin) echo.MiddlewareFunc {
	sources := []string{contentPolicy}
	for _, o := range origins {
		sources = append(sources, o.origin)
	}
	policy := strings.Join(sources, " ")
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			switch header, path := c.Response().Header(), c.Request().URL.Path; {
			case strings.HasPrefix(path, paths.Shared):
				header.Set("Content-Security-Policy", policy)
				header.Del("X-Frame-Options") // it cannot name an origin
			case strings.HasPrefix(path, paths.Assets+"/"):
				// A page in a sandboxed frame, which Grafana's are by default, is of another origin than its own stylesheet.
				header.Set("Cross-Origin-Resource-Policy", "cross-origin")
			}
			return next(c)
		}
	}
}
