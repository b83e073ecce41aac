package handlers

import "github.com/labstack/echo/v4"

// Stickiness is not built yet.
func (p *Pages) Stickiness(echo.Context) error { return echo.ErrNotFound }
