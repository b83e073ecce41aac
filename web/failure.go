package web

import (
	"errors"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/api"
	"rollcall/views/paths"
)

// fail is Echo's error handler. It answers as JSON, as a page, or as the page for a share link's visitor.
func (s *Server) fail(err error, c echo.Context) {
	request := c.Request()
	failure := handlers.FailureOf(err, request)
	clientLeft := request.Context().Err() != nil
	if failure.Status >= http.StatusInternalServerError && !clientLeft {
		s.logFailure(c, "request failed", err)
	}
	if c.Response().Committed {
		panic(http.ErrAbortHandler) // breaks the connection, so that a cut file never looks whole
	}
	handlers.SetFailureHeaders(c, failure.Shown)
	send := s.site.Fail
	if isAPI(c) {
		send = api.Fail
	} else if strings.HasPrefix(request.URL.Path, paths.Shared) {
		send = s.saved.FailVisitor
	}
	if err := send(c, failure); err != nil && !clientLeft {
		s.logFailure(c, "cannot send an error", err)
	}
}

func withStack(_ echo.Context, panicked error, stack []byte) error {
	return errors.New("panic: " + panicked.Error() + "\n" + string(stack))
}
