package web

import "github.com/labstack/echo/v4"

// Routes lists what is registered, for the test that tries every route.
func (s *Server) Routes() []*echo.Route { return s.echo.Routes() }
