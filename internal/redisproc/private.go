//go:build !windows

package redisproc

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"rollcall/service/message"
)

// Commands agree through file locks, which the kernel frees when their holder
// dies, so a killed process leaves nothing stale.
const (
	gateLock   = "gate.lock"   // held by the one command that is joining or leaving
	usersLock  = "users.lock"  // shared by all commands that use the server
	serverLock = "server.lock" // held by the server itself, for as long as it lives
	socketNote = "socket.txt"  // where the running server listens
)

// private is one command's share in the server of a directory.
type private struct {
	dir    string
	users  *flock.Flock
	socket string
}

// syncPolicy has the server sync a write before it replies, and exit if it cannot.
// Under the other policies it acknowledges the write that a full disk has just refused.
const syncPolicy = "always"

// restartPause lies between attempts to replace a server that will not start.
const restartPause = time.Second

// Private joins the server that keeps its data in dataDir/redis, starting it if
// none runs, and waits until the data is loaded. Commands that run at once share
// the server, and the last to call Stop shuts it down. One that dies before
// then is replaced, and restarted is told the outcome of each attempt.
func Private(ctx context.Context, dataDir string, restarted func(error)) (*Server, error) {
	dir, err := filepath.Abs(filepath.Join(dataDir, "redis"))
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err == nil {
		err = os.Chmod(dir, 0o700)
	}
	if err != nil {
		return nil, message.Errorf("cannot use the data directory: %w", err)
	}
	p := &private{dir: dir, users: flock.New(filepath.Join(dir, usersLock))}
	if err := p.alone(ctx, p.join); err != nil {
		return nil, err
	}
	url, ctx := socketURL(p.socket), context.WithoutCancel(ctx)
	using, done := context.WithCancel(ctx)
	var guard sync.WaitGroup
	guard.Go(func() { p.guard(using, restarted) })
	server := newServer(url, func() error {
		done()
		guard.Wait()
		return p.alone(ctx, p.leave)
	})
	server.diagnose = func() message.Message { return diskTrouble(dir) }
	return server, nil
}

// guard replaces the server whenever it dies, until ctx ends.
func (p *private) guard(ctx context.Context, restarted func(error)) {
	for {
		awaitHangUp(ctx, p.socket)
		if ctx.Err() != nil {
			return
		}
		err := p.alone(ctx, func(ctx context.Context) error {
			err := p.adopt(ctx)
			if errors.Is(err, errExited) {
				if err = p.start(ctx); err == nil {
					restarted(nil)
				}
			}
			return err
		})
		if err != nil && ctx.Err() == nil {
			restarted(err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(restartPause):
		}
	}
}

func (p *private) path(name string) string { return filepath.Join(p.dir, name) }

// alone runs step while no other command joins or leaves.
func (p *private) alone(ctx context.Context, step func(context.Context) error) error {
	gate := flock.New(p.path(gateLock))
	if _, err := gate.TryLockContext(ctx, pollInterval); err != nil {
		return err
	}
	return errors.Join(step(ctx), gate.Unlock())
}

func (p *private) join(ctx context.Context) error {
	if err := p.users.RLock(); err != nil {
		return err
	}
	err := p.adopt(ctx)
	if err == nil {
		// An earlier Rollcall may have started it. This fails only if it has just died, and then guard replaces it.
		_, _ = ask(ctx, p.socket, "CONFIG SET appendfsync "+syncPolicy)
	}
	if errors.Is(err, errExited) {
		if err = p.start(ctx); err != nil && p.socket != "" {
			p.removeSocketDir()
		}
	}
	if err != nil {
		return errors.Join(err, p.users.Unlock())
	}
	return nil
}

// adopt waits for the server that is running, or returns errExited if none is.
func (p *private) adopt(ctx context.Context) error {
	if !p.running() {
		return errExited
	}
	socket, err := os.ReadFile(p.path(socketNote))
	if err != nil {
		return message.Errorf("cannot find the running Redis server: %w", err)
	}
	p.socket = string(socket)
	return awaitReady(ctx, p.socket, p.running)
}

func (p *private) running() bool {
	probe := flock.New(p.path(serverLock))
	free, err := probe.TryLock()
	_ = probe.Unlock()
	return err == nil && !free
}

func (p *private) start(ctx context.Context) error {
	program, err := findProgram("")
	if err != nil {
		return err
	}
	// The server inherits this descriptor, and with it the lock.
	life, err := os.OpenFile(p.path(serverLock), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = life.Close() }()
	if err := syscall.Flock(int(life.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return message.Errorf("cannot lock %s: %w", life.Name(), err)
	}

	// A replacement listens where its clients will look for it.
	if p.socket = cmp.Or(p.socket, p.path(socketName)); len(p.socket) > maxSocketPath {
		if p.socket, err = temporarySocket(); err != nil {
			return err
		}
	}
	// A note that is right is left alone, so that the data can be read on a full disk.
	if noted, _ := os.ReadFile(p.path(socketNote)); string(noted) != p.socket {
		if err := os.WriteFile(p.path(socketNote), []byte(p.socket), 0o600); err != nil {
			return explainStart(p.dir, err)
		}
	}
	cmd := exec.Command(program, append(baseArgs(p.socket), "--appendonly", "yes", "--appendfsync", syncPolicy)...)
	cmd.Dir = p.dir
	cmd.ExtraFiles = []*os.File{life}
	// In a session of its own it gets no terminal's Ctrl-C or hang-up.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// The server inherits this, so a limit on the size of files is a failed write in its log, and no sudden death.
	signal.Ignore(syscall.SIGXFSZ)
	_, err = spawn(ctx, cmd, p.socket)
	return explainStart(p.dir, err)
}

func (p *private) leave(ctx context.Context) error {
	if err := p.users.Unlock(); err != nil {
		return err
	}
	last, err := p.users.TryLock()
	if err != nil || !last {
		return err
	}
	return errors.Join(p.shutDown(ctx), p.users.Unlock())
}

func (p *private) shutDown(ctx context.Context) error {
	// Another command may have replaced a server that crashed, so look again.
	err := p.adopt(ctx)
	if errors.Is(err, errExited) {
		p.removeSocketDir()
		return nil
	}
	if err != nil {
		return err
	}
	// A server that obeys syncs its file and hangs up without a reply.
	reply, _ := ask(ctx, p.socket, "SHUTDOWN")
	if refusal, refused := strings.CutPrefix(reply, "-"); refused {
		return message.Errorf("the Redis server would not stop (%s); its log ends:\n%s", refusal, logTail(p.dir))
	}
	ctx, cancel := context.WithTimeout(ctx, silenceLimit)
	defer cancel()
	life := flock.New(p.path(serverLock))
	if _, err := life.TryLockContext(ctx, pollInterval); err != nil {
		return message.Errorf("the Redis server has not stopped (%w); its log ends:\n%s", err, logTail(p.dir))
	}
	p.removeSocketDir()
	return life.Unlock()
}

// removeSocketDir removes the directory of a temporary socket. The data
// directory, under whatever name, is never empty and so stays.
func (p *private) removeSocketDir() {
	_ = os.Remove(p.socket)
	_ = syscall.Rmdir(filepath.Dir(p.socket))
}
