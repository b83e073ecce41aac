package web

import (
	"errors"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/api"
	"rollcall/service/account"
	"rollcall/service/fault"
	"rollcall/stall"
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
	// Why Redis fails, and where it is, is only for those who are known to have logged in.
	stranger := s.site.Accounts != nil && !handlers.Actor(c).Role.May(account.Enter)
	if stranger && failure.Shown.Code == fault.Unavailable && !paths.IsProbe(request.URL.Path) {
		failure.Shown = withoutCause(err)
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

func withoutCause(err error) *fault.Error {
	if errors.Is(err, stall.Err) {
		return fault.New(fault.Unavailable, "Redis %w. Try again in a moment; the server's log has the details.", stall.Err)
	}
	return fault.New(fault.Unavailable, "Rollcall cannot use Redis just now. Try again in a moment; the server's log has the cause.")
}

func withStack(_ echo.Context, panicked error, stack []byte) error {
	return errors.New("panic: " + panicked.Error() + "\n" + string(stack))
}
