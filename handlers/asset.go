package handlers

import (
	"io/fs"
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/static"
)

// Asset serves an embedded file. Only this build's version may be cached for
// ever: during an upgrade, a page from another build can ask this one.
func Asset(c echo.Context) error {
	name := c.Param("name")
	if info, err := fs.Stat(static.Files, name); err != nil || info.IsDir() {
		return echo.ErrNotFound
	}
	if c.Param("version") == static.Version() {
		c.Response().Header().Set(echo.HeaderCacheControl, "public, max-age=31536000, immutable")
	}
	http.ServeFileFS(c.Response(), c.Request(), static.Files, name)
	return nil
}
