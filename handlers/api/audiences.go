package api

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/service"
	"rollcall/service/fault"
)

// maxAudienceBody holds the longest query and description, even with every character escaped.
const maxAudienceBody = 256_000

// Audiences is the Lookup of the saved audiences, which takes no parameters.
func (a *API) Audiences(ctx context.Context, _ struct{}) (*service.AudienceList, error) {
	return a.Service.Audiences(ctx)
}

// SaveAudience defines or redefines an audience.
func (a *API) SaveAudience(c echo.Context) error {
	var audience service.Audience
	if err := readBody(c, maxAudienceBody, &audience); err != nil {
		return err
	}
	if err := a.Service.SaveAudience(c.Request().Context(), audience); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}

// DeleteAudience deletes an audience that no other uses.
func (a *API) DeleteAudience(c echo.Context) error {
	var request struct {
		Name string `form:"name"`
	}
	if _, err := bindParams(c, &request); err != nil {
		return err
	}
	if request.Name == "" {
		return fault.Invalid("name", "name is needed: the audience to delete")
	}
	if err := a.Service.DeleteAudience(c.Request().Context(), request.Name); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
