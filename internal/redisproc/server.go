// Package redisproc starts and stops the Redis servers that Rollcall runs
// itself: the private one in a data directory, the demo's throwaway, and those
// of tests and benchmarks.
package redisproc

import (
	"context"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/alicebob/miniredis/v2"

	"rollcall/service/message"
)

// ErrNoProgram means that no server is installed.
var ErrNoProgram = message.Errorf("neither redis-server nor valkey-server is on PATH: " +
	"install one (apt install redis-server, dnf install valkey, brew install redis), " +
	"or name a running Redis with --redis URL")

// ErrWindows is the error of Private on Windows. It is declared for every system, so that the catalogs list it.
var ErrWindows = message.Errorf("cannot run a private Redis on Windows: name a running one with --redis URL")

// Server is a Redis that answers, until Stop.
type Server struct {
	url  string
	stop func() error
	// diagnose is nil but for a private server.
	diagnose func() message.Message
}

func newServer(url string, stop func() error) *Server {
	return &Server{url: url, stop: sync.OnceValue(stop)}
}

// URL is the server's address, in the form that --redis takes.
func (s *Server) URL() string { return s.url }

// Diagnose says why the server has hung up or does not answer, or nothing if that is not known.
func (s *Server) Diagnose() message.Message {
	if s.diagnose == nil {
		return message.Message{}
	}
	return s.diagnose()
}

// Stop gives the server up and, unless another command shares it, waits until
// it has exited. It may be called more than once.
func (s *Server) Stop() error { return s.stop() }

// Options say how Start runs a server.
type Options struct {
	// Program is the server's name or path. The default is redis-server or
	// valkey-server on PATH. One called kvrocks is run as Apache Kvrocks.
	Program string
	// Args are settings such as "--maxmemory", "1gb". They override Start's own.
	Args []string
	// TCP serves on a free loopback port instead of a Unix socket.
	TCP bool
	// Cluster makes it a Cluster node with no slots yet. It implies TCP.
	Cluster bool
	// TLS makes the port speak TLS, with the certificates that Args name. It implies TCP.
	TLS bool
}

// Start runs a server that keeps nothing, and waits until it answers. The
// context bounds only that wait. On Linux the server dies with this process.
func Start(ctx context.Context, opt Options) (*Server, error) {
	process, err := StartProcess(ctx, opt)
	if err != nil {
		return nil, err
	}
	return process.Server, nil
}

// StartProcess is Start for a caller who means to crash or stall the server.
func StartProcess(ctx context.Context, opt Options) (*Process, error) {
	program, err := findProgram(opt.Program)
	if err != nil {
		return nil, err
	}
	// Another process may take a free port before the server binds it.
	for attempt := 1; ; attempt++ {
		server, err := startTemporary(ctx, program, opt)
		if err == nil || attempt == 5 || !strings.Contains(err.Error(), "Address already in use") {
			return server, err
		}
	}
}

// Throwaway starts the demo's store: a real server if one of 7.0 or later is
// installed, else miniredis in this process, where keys never expire.
func Throwaway(ctx context.Context) (*Server, error) {
	if _, err := findProgram(""); err == nil && runtime.GOOS != "windows" {
		process, err := StartProcess(ctx, Options{})
		if err != nil {
			return nil, err
		}
		// The service knows an older server by the lack of this command.
		if reply, _ := ask(ctx, process.socket, "EXPIRETIME key"); !strings.HasPrefix(reply, "-ERR unknown command") {
			return process.Server, nil
		}
		if err := process.Stop(); err != nil {
			return nil, err
		}
	}
	mini, err := miniredis.Run()
	if err != nil {
		return nil, message.Errorf("cannot start the built-in Redis: %w", err)
	}
	return newServer("redis://"+mini.Addr(), func() error {
		mini.Close()
		return nil
	}), nil
}

func findProgram(name string) (string, error) {
	if name != "" {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", err
		}
		return filepath.Abs(path)
	}
	for _, name := range []string{"redis-server", "valkey-server"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", ErrNoProgram
}

func startTemporary(ctx context.Context, program string, opt Options) (_ *Process, err error) {
	socket, err := temporarySocket()
	if err != nil {
		return nil, err
	}
	dir := filepath.Dir(socket)
	defer func() {
		if err != nil {
			_ = os.RemoveAll(dir)
		}
	}()

	// The socket is there beside a port too: whoever answers on it is our child.
	address, args := socketURL(socket), baseArgs(socket)
	if IsKvrocks(program) {
		args = []string{"--unixsocket", socket, "--dir", dir}
	}
	// Kvrocks takes no port 0.
	if IsKvrocks(program) || opt.TCP || opt.Cluster || opt.TLS {
		port, err := freePort()
		if err != nil {
			return nil, err
		}
		scheme, setting := "redis", "--port"
		if opt.TLS {
			scheme, setting = "rediss", "--tls-port"
		}
		address, args = scheme+"://127.0.0.1:"+port, append(args, "--bind", "127.0.0.1", setting, port)
	}
	if opt.Cluster {
		bus, err := freePort()
		if err != nil {
			return nil, err
		}
		args = append(args, "--cluster-enabled", "yes", "--cluster-port", bus)
	}
	// A Sentinel does not start without a file to keep its state in.
	config := filepath.Join(dir, "redis.conf")
	if err := os.WriteFile(config, nil, 0o600); err != nil {
		return nil, err
	}

	p := &Process{program: program, args: slices.Concat([]string{config}, args, opt.Args), socket: socket}
	if IsKvrocks(program) {
		p.args = slices.Insert(p.args, 0, "--config")
	}
	if err := p.Restart(ctx); err != nil {
		return nil, err
	}
	p.Server = newServer(address, func() error {
		p.child.terminate()
		return os.RemoveAll(dir)
	})
	return p, nil
}

// IsKvrocks reports whether a server's program is Apache Kvrocks.
func IsKvrocks(program string) bool { return filepath.Base(program) == "kvrocks" }

func baseArgs(socket string) []string {
	return []string{
		"--port", "0", "--unixsocket", socket, "--unixsocketperm", "700",
		"--save", "", "--maxmemory-policy", "noeviction",
	}
}

func socketURL(socket string) string {
	return (&url.URL{Scheme: "unix", Path: socket}).String()
}

func freePort() (string, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return "", err
	}
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}
