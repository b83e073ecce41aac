package browser_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mxschmitt/playwright-go"

	"rollcall/internal/redisproc/redistest"
)

// sdkModules has the SDKs as npm gives them. make test installs them.
const sdkModules = "../../.tools/sdks/node_modules"

// story is a server to which an SDK tells this. Yesterday a visitor saw a page and ordered for 19.90 on the web. Today they
// log in as 42, of 北京, and order for 5.05 on iOS. Another visitor orders for 7 on the web, and never logs in.
type story struct {
	program
	server, token string
}

func newStory(t *testing.T, role ...string) story {
	p := withRedis(t)
	p.run("configure", "order", "--amount", "revenue", "--property", "platform")
	p.run("configure", "city", "--dimension")
	token := p.run(append([]string{"token", "add", "shop", "--role"}, role...)...)
	return story{p, p.serve(), strings.TrimSpace(string(token))}
}

// node runs a script of testdata, and returns what it prints.
func (s story) node(script string) string {
	s.t.Helper()
	modules, err := filepath.Abs(sdkModules)
	must(s.t, err)
	cmd := exec.CommandContext(s.t.Context(), "node", "--no-deprecation", filepath.Join("testdata", script), s.server, s.token, time.Now().Add(-24*time.Hour).Format(time.RFC3339))
	cmd.Env, cmd.Stderr = []string{"NODE_PATH=" + modules}, s.t.Output()
	output, err := cmd.Output()
	must(s.t, err)
	return strings.TrimSpace(string(output))
}

// check waits for the server to merge the visitor into 42, and then holds every number to the story.
func (s story) check(more ...string) {
	s.t.Helper()
	viewer := strings.TrimSpace(string(s.run("token", "add", "check", "--role", "editor")))
	value := func(metric string) string {
		answer := fetch(s.t, s.server+"/api/v1/metric?from=yesterday&to=today&m="+url.QueryEscape(metric), viewer)
		return fmt.Sprint(decode[struct{ Value float64 }](s.t, answer).Value)
	}
	redistest.Await(s.t, "the merge", func() bool { return value("users(all)") == "2" })
	pairs := append([]string{
		"users(order)", "2", "times(order)", "3", "sum(order, revenue)", "31.95", "sum(order[yesterday], revenue)", "19.9",
		"sum(order{platform = web}, revenue)", "26.9", "users(id = 42 and city = 北京 and page[yesterday] and sum(order, revenue) = 24.95)", "1",
	}, more...)
	for i := 0; i < len(pairs); i += 2 {
		if got := value(pairs[i]); got != pairs[i+1] {
			s.t.Errorf("%s is %s, want %s", pairs[i], got, pairs[i+1])
		}
	}
}

func TestSegmentsNodeSDK(t *testing.T) {
	t.Parallel()
	s := newStory(t, "recorder")
	if requests := s.node("segment.js"); requests != "3" {
		t.Errorf("the SDK made %s requests, want two and a repeat", requests)
	}
	s.check("users(screen and id = 42)", "1")
}

func TestSensorsNodeSDK(t *testing.T) {
	t.Parallel()
	s := newStory(t, "recorder")
	s.node("sensors.js")
	s.check(`users("$SignUp")`, "1")
}

// Each page load is one of the SDK's ways to send. The device's clock is a year fast.
func TestSensorsBrowserSDK(t *testing.T) {
	t.Parallel()
	s := newStory(t, "collector", "--allow", "page", "--allow", "order", "--allow", "city")
	script, err := os.ReadFile(filepath.Join(sdkModules, "sa-sdk-javascript", "sensorsdata.min.js"))
	must(t, err)
	shop := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><script>%s</script>`, script)
	}))
	t.Cleanup(shop.Close)
	// The server is at 127.0.0.1, so this is another site, and not only another origin.
	origin := strings.Replace(shop.URL, "127.0.0.1", "localhost", 1)

	visitor := func() (load func(options, calls string, requests int)) {
		context, err := chromium.NewContext()
		must(t, err)
		t.Cleanup(func() { must(t, context.Close()) })
		must(t, context.Clock().SetSystemTime(time.Now().AddDate(1, 0, 0)))
		page, err := context.NewPage()
		must(t, err)
		var answered atomic.Int64
		context.OnResponse(func(answer playwright.Response) {
			if strings.HasPrefix(answer.URL(), s.server) && answer.Status() == http.StatusOK {
				answered.Add(1)
			}
		})
		return func(options, calls string, requests int) {
			t.Helper()
			answered.Store(0)
			_, err := page.Goto(origin)
			must(t, err)
			_, err = page.Evaluate(fmt.Sprintf(`() => {
				const sensors = window.sensorsDataAnalytic201505, yesterday = new Date(Date.now() - 864e5);
				sensors.init({server_url: %q, cross_subdomain: false, %s});
				%s
			}`, s.server+"/sa?token="+s.token, options, calls))
			must(t, err)
			redistest.Await(t, calls, func() bool { return answered.Load() >= int64(requests) })
		}
	}
	ann, other := visitor(), visitor()
	ann(`send_type: "image"`, `sensors.track("page", {$time: yesterday}); sensors.track("order", {revenue: 19.9, platform: "web", $time: yesterday})`, 2)
	other(`send_type: "beacon"`, `sensors.track("order", {revenue: 7, platform: "web"})`, 1)
	ann(`send_type: "ajax"`, `sensors.login("42"); sensors.setProfile({city: "北京"})`, 2)
	// The SDK misses the first answer, and so keeps the batch and sends it again.
	ann(`batch_send: {send_interval: 200}`, `
		const status = Object.getOwnPropertyDescriptor(XMLHttpRequest.prototype, "status"), lost = [];
		Object.defineProperty(XMLHttpRequest.prototype, "status", {get() { lost[0] ??= this; return lost[0] === this ? 0 : status.get.call(this) }});
		sensors.track("order", {revenue: 5.05, platform: "ios"})`, 2)
	s.check()
}
