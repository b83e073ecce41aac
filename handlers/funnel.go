package handlers

import "github.com/labstack/echo/v4"

// Funnel is not built yet.
func (p *Pages) Funnel(echo.Context) error { return echo.ErrNotFound }
