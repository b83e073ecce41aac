package handlers

import "github.com/labstack/echo/v4"

// User is not built yet.
func (p *Pages) User(echo.Context) error { return echo.ErrNotFound }
