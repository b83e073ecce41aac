package api

import (
	"context"
	"strconv"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/service"
	"rollcall/service/fault"
)

const (
	keyHeader   = "Idempotency-Key"
	maxKeyBytes = 255
)

type requestKey struct{}

// repeatable lets a write take an Idempotency-Key, which API.once then applies.
func repeatable(write Operation) Operation {
	handle := write.Handle
	write.keyed, write.Handle = true, func(c echo.Context) error {
		request := c.Request()
		switch keys := request.Header.Values(keyHeader); {
		case len(keys) == 0:
		case len(keys) > 1:
			return fault.Invalid(keyHeader, "the request has several %s headers; send one", keyHeader)
		case keys[0] == "" || len(keys[0]) > maxKeyBytes:
			return fault.Invalid(keyHeader, "the %s has %d bytes, and must have 1 to %d; a UUID will do", keyHeader, len(keys[0]), maxKeyBytes)
		default:
			c.SetRequest(request.WithContext(context.WithValue(request.Context(), requestKey{}, keys[0])))
		}
		return handle(c)
	}
	return write
}

// once is the service for the write of a repeatable route.
func (a *API) once(ctx context.Context) *service.Service {
	key, keyed := ctx.Value(requestKey{}).(string)
	if !keyed {
		return a.Service
	}
	// Two applications may well pick the same key, and neither may get the other's answer.
	return a.Service.Once(strconv.Quote(handlers.ActorOf(ctx).String()) + key)
}
