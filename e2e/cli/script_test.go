// Package cli_test runs the rollcall command as a shell would, on real Redis servers.
package cli_test

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"rollcall/internal/cli"
	"rollcall/internal/kafkatest"
	"rollcall/internal/receivertest"
	"rollcall/internal/redisproc/redistest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"rollcall": func() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) },
	})
}

// TestScripts runs testdata/*.txtar. Each script has an empty Redis in
// $ROLLCALL_REDIS, and in $MUTE_PORT a loopback port that hangs up on every caller.
func TestScripts(t *testing.T) {
	t.Parallel()
	mutePort := hangUp(t)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			t := env.T().(testing.TB)
			redis := redistest.Single(t)
			env.Values[worldKey{}] = &world{t: t, redis: redis, receivers: map[string]*receivertest.Receiver{}}
			program, err := exec.LookPath("rollcall")
			env.Setenv("ONLY_ROLLCALL", filepath.Dir(program)) // a PATH without redis-server
			env.Setenv("ROLLCALL_REDIS", redis.URL)
			env.Setenv("XDG_DATA_HOME", filepath.Join(env.WorkDir, "share"))
			env.Setenv("TZ", "UTC")
			env.Setenv("MUTE_PORT", mutePort)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": positive(exits),
			"keep":  positive(keep),
			"keys":  keys,
			"redis": positive(command),
			"start": positive(start),
			"http":  positive(request),
			"quit":  positive(quit),

			"receiver":    positive(receiver),
			"next-answer": positive(nextAnswer),
			"received":    positive(received),
			"produce":     positive(produce),
		},
	})
}

// world is what one script's commands share.
type world struct {
	t         testing.TB
	redis     *redistest.Redis
	dashboard *dashboard
	receivers map[string]*receivertest.Receiver
	inbox     *receivertest.Inbox
	topic     *kafkatest.Topic
}

type worldKey struct{}

func worldOf(ts *testscript.TestScript) *world { return ts.Value(worldKey{}).(*world) }

func positive(run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		run(ts, args)
	}
}

// exits STATUS PROGRAM ARGS... is exec with an exact exit status.
func exits(ts *testscript.TestScript, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d; want %s", status, args[0])
	}
}

// keep NAME REGEXP sets a variable to the first group that matches in stdout.
func keep(ts *testscript.TestScript, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("stdout has no match for %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// keys GLOB wants the script's Redis to have a key that matches.
func keys(ts *testscript.TestScript, negated bool, args []string) {
	found, err := worldOf(ts).redis.Client.Keys(context.Background(), args[0]).Result()
	ts.Check(err)
	if negated != (len(found) == 0) {
		ts.Fatalf("the keys that match %s are [%s]", args[0], strings.Join(found, " "))
	}
}

// redis COMMAND ARGS... writes to the script's Redis, as an application would.
func command(ts *testscript.TestScript, args []string) {
	words := make([]any, len(args))
	for i, arg := range args {
		words[i] = arg
	}
	ts.Check(worldOf(ts).redis.Client.Do(context.Background(), words...).Err())
}

func hangUp(t *testing.T) (port string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			caller, err := listener.Accept()
			if err != nil {
				return
			}
			_ = caller.Close()
		}
	}()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}
