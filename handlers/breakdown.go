package handlers

import "github.com/labstack/echo/v4"

// Breakdown is not built yet.
func (p *Pages) Breakdown(echo.Context) error { return echo.ErrNotFound }
