//go:build !windows

package redisproc_test

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"rollcall/internal/redisproc"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func options(t *testing.T, url string) *redis.Options {
	t.Helper()
	opt, err := redis.ParseURL(url)
	must(t, err)
	return opt
}

func connect(t *testing.T, url string) *redis.Client {
	t.Helper()
	client := redis.NewClient(options(t, url))
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func listens(t *testing.T, url string) bool {
	t.Helper()
	opt := options(t, url)
	conn, err := net.Dial(opt.Network, opt.Addr)
	if err == nil {
		must(t, conn.Close())
	}
	return err == nil
}

func wantConfig(t *testing.T, url string, want map[string]string) {
	t.Helper()
	got, err := connect(t, url).ConfigGet(t.Context(), "*").Result()
	must(t, err)
	for name, value := range want {
		if got[name] != value {
			t.Errorf("%s is %q, want %q", name, got[name], value)
		}
	}
}

func wantGone(t *testing.T, path string) {
	t.Helper()
	if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("%s is left behind (%v)", path, err)
	}
}

func TestThrowawayLeavesNothing(t *testing.T) {
	deep := filepath.Join(t.TempDir(), strings.Repeat("d", 120))
	must(t, os.Mkdir(deep, 0o700))
	t.Setenv("TMPDIR", deep)
	server, err := redisproc.Throwaway(t.Context())
	must(t, err)
	wantConfig(t, server.URL(), map[string]string{"port": "0", "save": "", "appendonly": "no"})
	must(t, server.Stop())
	must(t, server.Stop())
	wantGone(t, filepath.Dir(options(t, server.URL()).Addr))
}

func TestWithoutAProgram(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := redisproc.Private(t.Context(), t.TempDir(), unheard); !errors.Is(err, redisproc.ErrNoProgram) {
		t.Errorf("Private: %v", err)
	}

	server, err := redisproc.Throwaway(t.Context())
	must(t, err)
	must(t, connect(t, server.URL()).Set(t.Context(), "k", "v", 0).Err())
	must(t, server.Stop())
	if listens(t, server.URL()) {
		t.Error("the built-in server still listens")
	}
}

func TestValkeyIsFound(t *testing.T) {
	program, err := exec.LookPath("redis-server")
	if err != nil {
		program, err = exec.LookPath("valkey-server")
	}
	must(t, err)
	bin := t.TempDir()
	must(t, os.Symlink(program, filepath.Join(bin, "valkey-server")))
	t.Setenv("PATH", bin)
	server, err := redisproc.Start(t.Context(), redisproc.Options{})
	must(t, err)
	must(t, server.Stop())
}

func TestStartOnLoopback(t *testing.T) {
	server, err := redisproc.Start(t.Context(), redisproc.Options{TCP: true, Args: []string{"--maxmemory-policy", "allkeys-lru"}})
	must(t, err)
	wantConfig(t, server.URL(), map[string]string{"bind": "127.0.0.1", "maxmemory-policy": "allkeys-lru"})
	must(t, server.Stop())
	if listens(t, server.URL()) {
		t.Error("the server still listens")
	}
}

func TestDeathAtStartQuotesTheLog(t *testing.T) {
	_, err := redisproc.Start(t.Context(), redisproc.Options{Args: []string{"--no-such-setting", "1"}})
	if err == nil || !strings.Contains(err.Error(), "no-such-setting") {
		t.Fatalf("got %v", err)
	}
}

func unheard(error) {}
