// Package paths names every path that the server answers, and builds the URLs
// that lead to them. It imports no view, so routes, handlers and pages can all use it.
//
// A path here starts at the server's root. [Base.To] makes it a URL that a browser can follow.
package paths

import (
	"net/url"

	"rollcall/static"
)

// Base is the path under which the server is reached, with no slash at its end.
// It is empty unless a proxy serves Rollcall below a prefix.
type Base string

// To is the URL of a path with parameters, which may be nil.
func (b Base) To(path string, params url.Values) string {
	if len(params) == 0 {
		return string(b) + path
	}
	return string(b) + path + "?" + params.Encode()
}

// API is the prefix of the JSON API's routes, and Assets that of the styles, scripts and images.
const (
	API    = "/api/v1"
	Assets = "/static"
)

// Asset is the path of a static file. It holds the files' version, so a browser may cache it for ever.
func Asset(name string) string { return Assets + "/" + static.Version() + "/" + name }

// The routes that monitoring polls.
const (
	Health  = "/healthz"
	Ready   = "/readyz"
	Metrics = "/metrics"
)

// IsProbe reports whether a path is one that monitoring polls.
func IsProbe(path string) bool { return path == Health || path == Ready || path == Metrics }
