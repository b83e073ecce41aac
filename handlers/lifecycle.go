package handlers

import "github.com/labstack/echo/v4"

// Lifecycle is not built yet.
func (p *Pages) Lifecycle(echo.Context) error { return echo.ErrNotFound }
