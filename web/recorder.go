package web

import (
	"bytes"
	"maps"
	"net/http"

	"github.com/labstack/echo/v4"
)

// recorded is a whole response, which can be sent more than once.
type recorded struct {
	status int
	header http.Header
	body   bytes.Buffer
}

func (r *recorded) Header() http.Header         { return r.header }
func (r *recorded) WriteHeader(status int)      { r.status = status }
func (r *recorded) Write(p []byte) (int, error) { return r.body.Write(p) }

// record runs a handler, and returns its response or its error page without sending either.
func record(c echo.Context, handler echo.HandlerFunc) *recorded {
	client := c.Response()
	defer c.SetResponse(client)
	response := &recorded{status: http.StatusOK, header: client.Header().Clone()}
	c.SetResponse(echo.NewResponse(response, c.Echo()))
	if err := handler(c); err != nil {
		c.Error(err)
	}
	return response
}

func (r *recorded) send(c echo.Context) error {
	maps.Copy(c.Response().Header(), r.header.Clone())
	c.Response().WriteHeader(r.status)
	_, _ = c.Response().Write(r.body.Bytes()) // fails only if the client has left
	return nil
}
