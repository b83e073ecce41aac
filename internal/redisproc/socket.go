package redisproc

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"rollcall/service/message"
)

const (
	socketName = "redis.sock"
	// maxSocketPath is what macOS allows; Linux allows four bytes more.
	maxSocketPath = 103

	pollInterval = 5 * time.Millisecond
	// silenceLimit is how long a live server may go without answering at all.
	silenceLimit = time.Minute
)

var errExited = message.Errorf("the server exited")

// temporarySocket makes a directory that only this user can enter, and returns
// a path in it that is short enough for a socket.
func temporarySocket() (string, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil || len(filepath.Join(parent, "rollcall-4294967295", socketName)) > maxSocketPath {
		parent = "/tmp"
	}
	dir, err := os.MkdirTemp(parent, "rollcall-")
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, socketName), nil
}

// ask sends one command and returns the first line of the reply. It does
// without go-redis, which would log and retry each dial to a server not yet up.
func ask(ctx context.Context, socket, command string) (string, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if err != nil {
		return "", err
	}
	hangUp := func() { _ = conn.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()
	if err := conn.SetDeadline(time.Now().Add(silenceLimit)); err != nil {
		return "", err
	}
	if _, err := fmt.Fprintf(conn, "%s\r\n", command); err != nil {
		return "", err
	}
	line, err := bufio.NewReader(conn).ReadString('\n')
	return strings.TrimSpace(line), err
}

// awaitHangUp returns when the server closes an idle connection, as one that dies does, or when ctx ends.
func awaitHangUp(ctx context.Context, socket string) {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if err != nil {
		return
	}
	hangUp := func() { _ = conn.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()
	_, _ = io.Copy(io.Discard, conn)
}

// awaitReady waits until the server takes commands, however long its data takes
// to load. It returns errExited once alive is false.
func awaitReady(ctx context.Context, socket string, alive func() bool) error {
	lastHeard := time.Now()
	for alive() {
		reply, err := ask(ctx, socket, "PING")
		switch {
		case strings.HasPrefix(reply, "-LOADING"):
			lastHeard = time.Now()
		case err == nil:
			return nil
		case time.Since(lastHeard) > silenceLimit:
			return message.Errorf("the Redis server runs but does not answer: %w", err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollInterval):
		}
	}
	return errExited
}
