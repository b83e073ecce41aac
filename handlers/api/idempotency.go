package api

import (
	"context"
	"strconv"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/service/fault"
)

const (
	keyHeader   = "Idempotency-Key"
	maxKeyBytes = 255
)

type keyInContext struct{}

// idempotent lets a write take an Idempotency-Key. It checks the header, and leaves it for idempotencyKey.
func idempotent(write Operation) Operation {
	handle := write.Handle
	write.idempotent, write.Handle = true, func(c echo.Context) error {
		request := c.Request()
		switch keys := request.Header.Values(keyHeader); {
		case len(keys) == 0:
		case len(keys) > 1:
			return fault.Invalid(keyHeader, "the request has several %s headers; send one", keyHeader)
		case keys[0] == "" || len(keys[0]) > maxKeyBytes:
			return fault.Invalid(keyHeader, "the %s has %d bytes, and must have 1 to %d; a UUID will do", keyHeader, len(keys[0]), maxKeyBytes)
		default:
			c.SetRequest(request.WithContext(context.WithValue(request.Context(), keyInContext{}, keys[0])))
		}
		return handle(c)
	}
	return write
}

// idempotencyKey is the key under which a request's write takes effect once, or "" if it sent none.
// It holds the actor's name, since two applications may pick the same key and must not get each other's answer.
func idempotencyKey(ctx context.Context) string {
	key, sent := ctx.Value(keyInContext{}).(string)
	if !sent {
		return ""
	}
	return strconv.Quote(handlers.ActorOf(ctx).String()) + key
}
