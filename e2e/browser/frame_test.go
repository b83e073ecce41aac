package browser_test

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/mxschmitt/playwright-go"

	"rollcall/internal/redisproc/redistest"
)

// otherSite serves a page that frames the URL in its parameter src. It is at localhost, which to a browser is
// another site than Rollcall's 127.0.0.1.
func otherSite(t *testing.T) (origin string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, `<!DOCTYPE html><iframe src="%s" width="480" height="320" %s></iframe>`, html.EscapeString(r.FormValue("src")), html.EscapeString(r.FormValue("with")))
	}))
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
}

func TestShareLinksInAnotherSitesFrame(t *testing.T) {
	t.Parallel()
	listed, unlisted, p := otherSite(t), otherSite(t), withRedis(t)
	p.feed("1\n2\n3\n", "import", "-", "--tag", "vip")
	token := strings.TrimSpace(string(p.run("token", "add", "editor", "--role", "editor")))
	_, cert, key := redistest.Certificates(t)
	plain := p.start("serve", "--frame-origin", listed)
	p.env = append(p.env, "ROLLCALL_TLS_CERT="+cert, "ROLLCALL_TLS_KEY="+key, "ROLLCALL_FRAME_ORIGIN=https://grafana.example,"+listed)
	secure, _, _ := strings.Cut(p.startUntil(regexp.MustCompile(`https://\S+/setup\?`), "serve"), "/setup")

	context, err := chromium.NewContext(playwright.BrowserNewContextOptions{IgnoreHttpsErrors: new(true)})
	must(t, err)
	t.Cleanup(func() { must(t, context.Close()) })
	context.SetDefaultTimeout(float64(patience.Milliseconds()))
	create := func(path, body string) (made struct{ ID, URL string }) {
		answer, err := context.Request().Post(secure+"/api/v1"+path, playwright.APIRequestContextPostOptions{Data: body, Headers: map[string]string{"Authorization": "Bearer " + token}})
		must(t, err)
		must(t, answer.JSON(&made))
		return made
	}
	links := "/reports/" + create("/reports", `{"title":"VIPs","analysis":"count","params":"q=vip"}`).ID + "/links"
	open, locked := create(links, `{}`).URL, create(links, `{"password":"open sesame"}`).URL
	if !strings.HasPrefix(open, secure+"/s/") {
		t.Fatalf("the link is %q", open)
	}

	page, err := context.NewPage()
	must(t, err)
	panel := page.FrameLocator("iframe")
	frame := func(site, src, attributes string) {
		_, err := page.Goto(site + "/?" + url.Values{"src": {src}, "with": {attributes}}.Encode())
		must(t, err)
	}
	finds := func(selector, text string) {
		t.Helper()
		must(t, expect.Locator(panel.Locator(selector)).ToContainText(text))
	}
	unlock := func() {
		must(t, panel.Locator("#password").Fill("open sesame"))
		must(t, panel.Locator("button.primary").Click())
	}

	// Grafana gives a frame these attributes, unless it is told not to.
	const sandboxed = "sandbox credentialless referrerpolicy=no-referrer"
	for _, attributes := range []string{"", sandboxed} {
		frame(listed, open, attributes)
		finds(".stat-value", "3")
		must(t, expect.Locator(panel.Locator("h1")).ToHaveCSS("font-size", "16px"))
	}
	frame(listed, secure+"/s/gone", "")
	finds("main", "It may have expired")

	frame(listed, locked, sandboxed)
	finds("#own-tab", locked)
	frame(listed, locked, "")
	unlock()
	finds(".stat-value", "3")
	frame(listed, locked, "")
	finds(".stat-value", "3")
	frame(listed, strings.Replace(locked, secure, plain, 1), "credentialless")
	unlock()
	finds(".notice", "The password was right")

	for _, refused := range [][2]string{{unlisted, open}, {listed, secure + "/login"}, {listed, secure + "/trend"}, {listed, secure + "/healthz"}} {
		_, err := page.ExpectConsoleMessage(func() error {
			frame(refused[0], refused[1], "")
			return nil
		}, playwright.PageExpectConsoleMessageOptions{Predicate: func(said playwright.ConsoleMessage) bool { return strings.Contains(said.Text(), "frame-ancestors") }})
		must(t, err)
		must(t, expect.Locator(panel.Locator("#content")).ToHaveCount(0))
	}
}
