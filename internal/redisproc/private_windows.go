package redisproc

import "context"

// Private always fails on Windows, which has no Redis on a Unix socket.
func Private(context.Context, string, func(error)) (*Server, error) {
	return nil, ErrWindows
}
