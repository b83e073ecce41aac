package redisproc

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"rollcall/service/message"
)

const (
	logName     = "redis.log"
	quotedLines = 6
	// killAfter is how long a server gets to heed SIGTERM.
	killAfter = 10 * time.Second
)

// child is a server that this process started.
type child struct {
	cmd    *exec.Cmd
	exited chan struct{}
}

// spawn starts cmd, logging to a file in its directory, and waits until it
// answers on socket. When it fails, no process is left.
func spawn(ctx context.Context, cmd *exec.Cmd, socket string) (*child, error) {
	logPath := filepath.Join(cmd.Dir, logName)
	_ = os.Rename(logPath, logPath+".old") // if there is one, it may say why the last server died
	log, err := os.OpenFile(logPath, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	cmd.Stdout, cmd.Stderr = log, log

	c := &child{cmd: cmd, exited: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // the outcome is in cmd.ProcessState
			close(c.exited)
		}
	}()
	if err := <-started; err != nil {
		return nil, message.Errorf("cannot start the Redis server: %w", err)
	}

	err = awaitReady(ctx, socket, c.alive)
	if errors.Is(err, errExited) {
		return nil, message.Errorf("%s stopped as it started (%v); its log ends:\n%s",
			filepath.Base(cmd.Path), cmd.ProcessState, logTail(cmd.Dir))
	}
	if err != nil {
		c.terminate()
		return nil, err
	}
	return c, nil
}

func (c *child) alive() bool {
	select {
	case <-c.exited:
		return false
	default:
		return true
	}
}

// terminate returns when the process is gone. A signal fails only if it already is.
func (c *child) terminate() {
	_ = c.cmd.Process.Signal(syscall.SIGTERM)
	select {
	case <-c.exited:
	case <-time.After(killAfter):
		_ = c.cmd.Process.Kill()
		<-c.exited
	}
}

func logTail(dir string) string {
	log, err := os.ReadFile(filepath.Join(dir, logName))
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	return "  " + strings.Join(lines[max(0, len(lines)-quotedLines):], "\n  ")
}
