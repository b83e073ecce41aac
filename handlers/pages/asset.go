package pages

import (
	"bytes"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"rollcall/static"
)

// Asset serves an embedded file. A browser may keep it for ever only if the URL has this build's version: during
// an upgrade, a page from another build can ask this one for its files.
func Asset(c echo.Context) error {
	name := c.Param("name")
	content, ok := static.Files()[name]
	if !ok {
		return echo.ErrNotFound
	}
	if c.Param("version") == static.Version() {
		c.Response().Header().Set(echo.HeaderCacheControl, "public, max-age=31536000, immutable")
	}
	http.ServeContent(c.Response(), c.Request(), name, time.Time{}, bytes.NewReader(content))
	return nil
}
