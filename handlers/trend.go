package handlers

import "github.com/labstack/echo/v4"

// Trend is not built yet.
func (p *Pages) Trend(echo.Context) error { return echo.ErrNotFound }
