package cli_test

import (
	"bufio"
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// dashboard is a running serve or demo.
type dashboard struct {
	url string
	// token is an admin's, made for the first request to serve.
	token   string
	process *exec.Cmd
	stderr  strings.Builder
}

// start rollcall ARGS... runs a dashboard and waits for its URL, which it puts in $SITE, and on stdout with what came with it.
func start(ts *testscript.TestScript, args []string) {
	ctx, kill := context.WithTimeout(context.Background(), 3*time.Minute)
	d := &dashboard{process: exec.CommandContext(ctx, args[0], args[1:]...)}
	d.process.Dir, d.process.Stderr = ts.MkAbs("."), &d.stderr
	d.process.Cancel = func() error { return d.process.Process.Signal(os.Interrupt) }
	d.process.WaitDelay = 20 * time.Second
	for _, name := range []string{"PATH", "TZ", "XDG_DATA_HOME", "ROLLCALL_REDIS", "GOMEMLIMIT"} {
		d.process.Env = append(d.process.Env, name+"="+ts.Getenv(name))
	}
	stdout, err := d.process.StdoutPipe()
	ts.Defer(func() {
		kill()
		_ = d.process.Wait() // quit has waited already, unless the script failed
	})
	ts.Check(err)
	ts.Check(d.process.Start())
	lines := bufio.NewReader(stdout)
	line, err := lines.ReadString('\n')
	if err != nil {
		exit := d.process.Wait()
		ts.Fatalf("no URL was printed (%v): %s", exit, d.stderr.String())
	}
	rest, _ := lines.Peek(lines.Buffered())
	_, _ = io.WriteString(ts.Stdout(), line+string(rest))
	d.url, _, _ = strings.Cut(strings.TrimSpace(line[strings.LastIndexByte(line, ' '):]), "/?")
	ts.Setenv("SITE", d.url)
	worldOf(ts).dashboard = d
}

// http STATUS [DELETE] PATH [JSON] gets a path of the dashboard, deletes it or posts to it. The answer is on stdout.
func request(ts *testscript.TestScript, args []string) {
	method := http.MethodGet
	if args[1] == http.MethodDelete {
		method, args = http.MethodDelete, slices.Delete(args, 1, 2)
	} else if len(args) > 2 {
		method = http.MethodPost
	}
	asked, err := http.NewRequest(method, worldOf(ts).dashboard.url+args[1], strings.NewReader(strings.Join(args[2:], "")))
	ts.Check(err)
	asked.Header.Set("Content-Type", "application/json")
	asked.Header.Set("Authorization", "Bearer "+worldOf(ts).dashboard.bearer(ts))
	answer, err := http.DefaultClient.Do(asked)
	ts.Check(err)
	defer answer.Body.Close()
	_, err = io.Copy(ts.Stdout(), answer.Body)
	ts.Check(err)
	if strconv.Itoa(answer.StatusCode) != args[0] {
		ts.Fatalf("the status is %s; want %s", answer.Status, args[0])
	}
}

func (d *dashboard) bearer(ts *testscript.TestScript) string {
	if d.token == "" && slices.Contains(d.process.Args, "serve") {
		add := exec.Command(d.process.Path, "token", "add", rand.Text(), "--role", "admin")
		add.Dir, add.Env = d.process.Dir, d.process.Env
		token, err := add.Output()
		ts.Check(err)
		d.token = strings.TrimSpace(string(token))
	}
	return d.token
}

// quit sends the dashboard a Ctrl-C and wants exit status 0. All that it logged is on stderr.
func quit(ts *testscript.TestScript, _ []string) {
	d := worldOf(ts).dashboard
	ts.Check(d.process.Process.Signal(os.Interrupt))
	err := d.process.Wait()
	_, _ = io.WriteString(ts.Stderr(), d.stderr.String())
	ts.Check(err)
}
