package browser_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
)

// program runs the built binary with these variables and no others. So it has
// no PATH, and finds no redis-server.
type program struct {
	t   *testing.T
	env []string
}

// alone is the program with no Redis. Its zone is one in which it is about
// noon, so that no day ends during a journey.
func alone(t *testing.T) program {
	zone := fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-12)
	return program{t, []string{"HOME=" + t.TempDir(), "ROLLCALL_TIMEZONE=" + zone}}
}

// withRedis is the program with an empty, real Redis for its store.
func withRedis(t *testing.T) program {
	p := alone(t)
	p.env = append(p.env, "ROLLCALL_REDIS="+redistest.Single(t).URL)
	return p
}

func (p program) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.t.Context(), binary, args...)
	cmd.Env, cmd.Stderr = p.env, p.t.Output()
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = patience
	return cmd
}

// run returns what a command that must succeed prints.
func (p program) run(args ...string) []byte {
	p.t.Helper()
	return p.feed("", args...)
}

// feed is run with something on standard input.
func (p program) feed(input string, args ...string) []byte {
	p.t.Helper()
	cmd := p.command(args...)
	cmd.Stdin = strings.NewReader(input)
	output, err := cmd.Output()
	if err != nil {
		p.t.Fatalf("rollcall %q: %v", args, err)
	}
	return output
}

var address = regexp.MustCompile(`http://\S+`)

// start runs serve or demo until the test ends, and returns the URL that it prints.
func (p program) start(args ...string) string {
	p.t.Helper()
	return p.startUntil(address, args...)
}

// startUntil is start, for the first URL of a certain form.
func (p program) startUntil(wanted *regexp.Regexp, args ...string) string {
	p.t.Helper()
	cmd := p.command(append(args, "--listen", "127.0.0.1:0")...)
	output, err := cmd.StdoutPipe()
	must(p.t, err)
	must(p.t, cmd.Start())
	p.t.Cleanup(func() {
		_ = cmd.Wait() // always the cancelled context
		if !cmd.ProcessState.Success() {
			p.t.Errorf("rollcall %q ended with %v", args, cmd.ProcessState)
		}
	})
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if url := wanted.FindString(lines.Text()); url != "" {
			return url
		}
	}
	p.t.Fatalf("rollcall %q printed no URL", args)
	return ""
}

const adminPassword = "correct horse"

// serve starts serve on a store whose admin is ann.
func (p program) serve(flags ...string) string {
	p.t.Helper()
	p.feed(adminPassword, "account", "add", "ann", "--role", "admin", "--password-stdin")
	return p.start(append([]string{"serve"}, flags...)...)
}

// logIn fills in the form to which a page of serve has led.
func (b *tab) logIn() *tab {
	b.t.Helper()
	b.fill("Name", "ann")
	b.fill("Password", adminPassword)
	b.follow("button.primary")
	return b
}

func fetch(t *testing.T, url string, token ...string) []byte {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	must(t, err)
	for _, token := range token {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	answer, err := (&http.Client{Timeout: patience}).Do(request)
	must(t, err)
	defer answer.Body.Close()
	body, err := io.ReadAll(answer.Body)
	must(t, err)
	if answer.StatusCode != http.StatusOK {
		t.Fatalf("GET %s: %s: %s", url, answer.Status, body)
	}
	return body
}

func decode[T any](t *testing.T, data []byte) (value T) {
	t.Helper()
	must(t, json.Unmarshal(data, &value))
	return value
}
