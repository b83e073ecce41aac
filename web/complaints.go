package web

import (
	"context"
	"log/slog"
	"slices"
	"strings"
)

// failedGreetings begin what net/http says of a connection that never came to a request. Every port scan, every check
// of a load balancer and every browser that distrusts the certificate makes one.
var failedGreetings = []string{"http: TLS handshake error", "http2: server: error reading preface", "timeout waiting for SETTINGS frames"}

// complaints takes net/http's own log, a line at a time.
type complaints struct{ log *slog.Logger }

func (c complaints) Write(text []byte) (int, error) {
	line, level := strings.TrimSpace(string(text)), slog.LevelWarn
	if slices.ContainsFunc(failedGreetings, func(start string) bool { return strings.HasPrefix(line, start) }) {
		level = slog.LevelDebug
	}
	c.log.Log(context.Background(), level, line)
	return len(text), nil
}
