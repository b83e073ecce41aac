package handlers

import "github.com/labstack/echo/v4"

// Members is not built yet.
func (p *Pages) Members(echo.Context) error { return echo.ErrNotFound }
