package web

import (
	"context"
	"time"

	"github.com/labstack/echo/v4"

	"rollcall/handlers/api"
	"rollcall/service/fault"
)

// probeTimeout is how long a probe waits for Redis.
const probeTimeout = 3 * time.Second

// ready answers whether the store can be used. Anyone may ask, so the cause of a failure goes only to the log.
func (s *Server) ready(c echo.Context) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), probeTimeout)
	defer cancel()
	if _, err := s.api.Service.Now(ctx); err != nil {
		s.log.Warn("not ready", "error", err)
		return fault.New(fault.Unavailable, "the store cannot be used; the server's log has the cause")
	}
	return api.Health(c)
}
