package redisproc

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
)

// Process is a temporary server that can be crashed and started again.
type Process struct {
	*Server

	program, socket string
	args            []string
	child           *child
}

// Signal sends the server a signal.
func (p *Process) Signal(signal os.Signal) error { return p.child.cmd.Process.Signal(signal) }

// Kill ends the server as a crash would, and waits until it is gone.
func (p *Process) Kill() {
	_ = p.Signal(os.Kill) // fails only if it is gone already
	<-p.child.exited
}

// Restart runs a killed server again, with its address and its files.
func (p *Process) Restart(ctx context.Context) error {
	cmd := exec.Command(p.program, p.args...)
	cmd.Dir = filepath.Dir(p.socket)
	dieWithParent(cmd)
	child, err := spawn(ctx, cmd, p.socket)
	if err == nil {
		p.child = child
	}
	return err
}
