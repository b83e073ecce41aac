package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers/api"
	"rollcall/service/account"
	"rollcall/views/paths"
)

// addSDKRoutes lists the routes that SDKs send to. Their handlers check the token.
func (s *Server) addSDKRoutes() {
	sdk := &api.SDK{Intake: s.site.Intake, Accounts: s.site.Accounts}
	add := func(path string, handler echo.HandlerFunc) {
		s.post(path, account.Public, fromAnySite(handler))
		s.add(http.MethodOptions, path, account.Public, fromAnySite(preflight))
	}
	// A group is set aside, where an unknown route would have the SDK send it again.
	for _, kind := range []string{"track", "identify", "page", "screen", "alias", "group"} {
		add(paths.Segment+"/"+kind, sdk.Segment(kind))
		add(paths.Segment+"/"+kind[:1], sdk.Segment(kind)) // as analytics.js spells it
	}
	add(paths.Segment+"/batch", sdk.Segment(""))
	add(paths.Segment+"/b", sdk.Segment(""))
	for _, path := range []string{paths.Sensors, paths.SensorsImage} {
		add(path, sdk.Sensors)
		s.get(path, account.Public, fromAnySite(sdk.Sensors))
	}
}

// fromAnySite lets a page of any site read the answer, also one that is an error.
func fromAnySite(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set(echo.HeaderAccessControlAllowOrigin, "*")
		header.Set(echo.HeaderAccessControlExposeHeaders, echo.HeaderRetryAfter)
		header.Set("Cross-Origin-Resource-Policy", "cross-origin")
		return next(c)
	}
}

func preflight(c echo.Context) error {
	header := c.Response().Header()
	header.Set(echo.HeaderAccessControlAllowMethods, http.MethodPost)
	header.Set(echo.HeaderAccessControlAllowHeaders, "Authorization, Content-Type, Content-Encoding, *") // the star does not cover the first
	header.Set(echo.HeaderAccessControlMaxAge, "86400")
	return c.NoContent(http.StatusNoContent)
}
