package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"rollcall/internal/cli"
)

// roleVariable makes this program one of its own children.
const (
	roleVariable = "ROLLCALL_BENCH_ROLE"
	trialRole    = "trial"
	commandRole  = "command"
)

// child runs this program again, without any of the user's own Rollcall settings.
func child(ctx context.Context, role string, args ...string) (*exec.Cmd, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, program, args...)
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "ROLLCALL_") })
	cmd.Env = slices.Concat(inherited, []string{roleVariable + "=" + role})
	return cmd, nil
}

// command is the rollcall command, on a site's store.
func (s *site) command(ctx context.Context, args ...string) (*exec.Cmd, error) {
	return child(ctx, commandRole, append(args, "--redis", s.server.URL(), "--timezone", "UTC")...)
}

const peakLabel = "peak memory: "

// serveCommand does what the real program's main does, and then prints its peak memory.
func serveCommand() int {
	status := cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	fmt.Printf("%s%d\n", peakLabel, peakMemory())
	return status
}

// peakMemory is the most resident memory that this process has had, or 0 where there is
// no /proc. The figure that a parent gets from wait would include the parent's own.
func peakMemory() int64 { return memoryOf("self", "VmHWM:") }

func memoryOf(process, label string) int64 {
	status, _ := os.ReadFile("/proc/" + process + "/status")
	kibibytes, _ := numberAfter(status, label)
	return kibibytes << 10
}

func (r *report) addPeak(goal, work string, peak int64) {
	if peak == 0 {
		r.add(processTable, verdict{}, work, "not known on this system")
		return
	}
	r.add(processTable, judge(goal, float64(peak)), work, inBytes(peak))
}

func numberAfter(output []byte, label string) (n int64, err error) {
	_, rest, _ := strings.Cut(string(output), label)
	if _, err := fmt.Sscan(rest, &n); err != nil {
		return 0, fmt.Errorf("no number after %q in %q", label, output)
	}
	return n, nil
}

// outputOf runs a program, and quotes its complaint if it fails.
func outputOf(cmd *exec.Cmd) ([]byte, error) {
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w: %s", filepath.Base(cmd.Path), err, strings.TrimSpace(string(exit.Stderr)))
	}
	return output, err
}
