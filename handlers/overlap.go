package handlers

import "github.com/labstack/echo/v4"

// Overlap is not built yet.
func (p *Pages) Overlap(echo.Context) error { return echo.ErrNotFound }
