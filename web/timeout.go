package web

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"rollcall/service/fault"
	"rollcall/stall"
	"rollcall/views/paths"
)

// timeouts is how long the server waits.
type timeouts struct {
	// header and body are for reading those parts of a request, and idle for the next request on a connection.
	header, body, idle time.Duration
	// question is for a GET to begin its answer, and answer for any request to end it.
	question, answer time.Duration
	// redis is for each reply of Redis, until a request has begun its answer.
	redis time.Duration
	// stop is for the requests in progress, once the server is told to stop.
	stop time.Duration
	// scrape is for the chosen metrics to be worked out, and certificate between two looks at its files.
	scrape, certificate time.Duration
}

var defaultTimeouts = timeouts{
	header: 10 * time.Second, body: time.Minute, idle: 2 * time.Minute,
	question: 4 * time.Minute, answer: 5 * time.Minute, redis: 10 * time.Second, stop: 10 * time.Second,
	scrape: 2 * time.Second, certificate: time.Second,
}

// isRead reports whether a request changes nothing. An SDK writes also by asking for an image.
func isRead(c echo.Context) bool {
	method := c.Request().Method
	return (method == http.MethodGet || method == http.MethodHead) && !paths.IsSDK(c.Path())
}

// limitQuestionTime stops a GET that has not begun its answer in time, while the connection can still carry a
// message that says so. A write is left to finish.
func (s *Server) limitQuestionTime(next echo.HandlerFunc) echo.HandlerFunc {
	tooSlow := fault.New(fault.Unavailable, "the answer took too long; narrow the question, or ask it on the command line, which has no time limit")
	return func(c echo.Context) error {
		if !isRead(c) {
			return next(c)
		}
		// The context is not cancelled on return, since the error page is drawn after that. It ends with the request.
		ctx, cancel := context.WithCancelCause(c.Request().Context())
		timer := time.AfterFunc(s.timeouts.question, func() { cancel(tooSlow) })
		defer timer.Stop()
		c.Response().Before(func() { timer.Stop() })
		c.SetRequest(c.Request().WithContext(ctx))
		err := next(c)
		if err != nil && errors.Is(context.Cause(ctx), tooSlow) {
			c.SetRequest(c.Request().WithContext(context.WithoutCancel(c.Request().Context())))
			return tooSlow
		}
		return err
	}
}

// limitRedisWaits ends a request that a stalled Redis holds up. The API's writes are exempt, and wait as long as
// the Redis URL says: nobody is watching them, and one that is given up may or may not have happened.
func (s *Server) limitRedisWaits(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		reads := isRead(c)
		if !reads && isAPI(c) {
			return next(c)
		}
		ctx, watch := stall.Begin(c.Request().Context(), s.timeouts.redis)
		c.Response().Before(watch.End)
		c.SetRequest(c.Request().WithContext(ctx))
		err := next(c)
		if err == nil || watch.Found() == nil {
			return err
		}
		c.SetRequest(c.Request().WithContext(context.WithoutCancel(c.Request().Context())))
		if reads {
			return watch.Found()
		}
		return fault.New(fault.Unavailable, "%w; if you asked for a change, it may or may not have been made", watch.Found())
	}
}
