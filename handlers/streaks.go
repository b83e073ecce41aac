package handlers

import "github.com/labstack/echo/v4"

// Streaks is not built yet.
func (p *Pages) Streaks(echo.Context) error { return echo.ErrNotFound }
