package web

import (
	"time"

	"github.com/labstack/echo/v4"

	"rollcall/service/account"
)

// Routes lists what is registered, for the test that tries every route.
func (s *Server) Routes() []*echo.Route { return s.echo.Routes() }

// SetPatience shortens the waits for a header, for a question and for a stop.
func (s *Server) SetPatience(header, question, stop time.Duration) {
	s.timeouts.header, s.timeouts.question, s.timeouts.stop = header, question, stop
}

// SetRedisPatience shortens the wait for a reply of Redis.
func (s *Server) SetRedisPatience(limit time.Duration) { s.timeouts.redis = limit }

// SetScrapePatience changes how long a scrape waits for the chosen metrics.
func (s *Server) SetScrapePatience(limit time.Duration) { s.timeouts.scrape = limit }

// SetCertificateInterval shortens the time between two looks at the certificate's files.
func (s *Server) SetCertificateInterval(interval time.Duration) { s.timeouts.certificate = interval }

// Reload looks at the certificate's files once.
func (c *Certificate) Reload() (changed bool, err error) { return c.reload() }

// Get adds a route that needs no login.
func (s *Server) Get(path string, handler echo.HandlerFunc) { s.echo.GET(path, handler) }

// Add registers a route in the way that the server's own are registered.
func (s *Server) Add(method, path string, needs account.Permission, handler echo.HandlerFunc) {
	s.add(method, path, needs, handler)
}

// ExemptFromRestrictIDs lists the routes that the guard on ids leaves alone.
var ExemptFromRestrictIDs = exemptFromRestrictIDs
