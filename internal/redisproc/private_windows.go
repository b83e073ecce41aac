package redisproc

import (
	"context"
	"errors"
)

// Private always fails on Windows, which has no Redis on a Unix socket.
func Private(context.Context, string, func(error)) (*Server, error) {
	return nil, errors.New("cannot run a private Redis on Windows: name a running one with --redis URL")
}
