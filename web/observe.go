package web

import (
	"cmp"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/views/paths"
)

// These statuses are never sent, only logged and counted. 499 is nginx's for a client that left.
const (
	statusClientLeft = 499
	statusBrokenOff  = 599 // a failure after the answer had begun
)

var knownMethods = []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete, http.MethodOptions}

// routeOf returns a request's method and route pattern for logs and metrics. Both come from fixed lists, since the
// real path and query may hold a token or a user's id.
func routeOf(c echo.Context) (method, route string) {
	if method = c.Request().Method; !slices.Contains(knownMethods, method) {
		method = "other"
	}
	return method, cmp.Or(c.Path(), "unknown")
}

// observe logs and counts every request.
func (s *Server) observe(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		began, status := time.Now(), statusBrokenOff
		s.metrics.inFlight.Inc()
		defer func() {
			s.metrics.inFlight.Dec()
			s.recordRequest(c, status, time.Since(began))
		}()
		ctx := c.Request().Context()
		err := next(c)
		if err != nil {
			c.Error(err)
		}
		if status = c.Response().Status; err != nil && ctx.Err() != nil {
			status = statusClientLeft
		}
		return nil
	}
}

func (s *Server) recordRequest(c echo.Context, status int, took time.Duration) {
	method, route := routeOf(c)
	s.metrics.count(method, route, status, took)
	level := slog.LevelInfo
	if status < http.StatusBadRequest && (paths.IsProbe(route) || strings.HasPrefix(route, paths.Assets)) {
		level = slog.LevelDebug
	}
	s.log.LogAttrs(c.Request().Context(), level, "request",
		slog.String("method", method), slog.String("route", route), slog.Int("status", status),
		slog.Float64("ms", float64(took.Microseconds())/1000), slog.Int64("bytes", c.Response().Size),
		slog.String("client", c.RealIP()), slog.String("who", handlers.Actor(c).String()))
}

// logFailure keeps the tokens of a request out of the log, should an error quote one.
func (s *Server) logFailure(c echo.Context, message string, err error) {
	cause := err.Error()
	for _, token := range []string{c.Param("token"), c.QueryParam("token")} {
		if len(token) >= 16 { // a shorter one is no secret, and could be any word of the error
			cause = strings.ReplaceAll(cause, token, "***")
		}
	}
	method, route := routeOf(c)
	s.log.Error(message, "method", method, "route", route, "error", cause)
}
