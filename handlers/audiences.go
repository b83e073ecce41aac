package handlers

import "github.com/labstack/echo/v4"

// Audiences is not built yet.
func (p *Pages) Audiences(echo.Context) error { return echo.ErrNotFound }
