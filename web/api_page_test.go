package web_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
)

func TestTheAPIPagesLinesRunInAShell(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("Authorization"); got != "Bearer secret" {
			t.Errorf("%s carries the authorization %q", r.URL, got)
		}
		s.ServeHTTP(w, r)
	}))
	defer server.Close()
	page, err := goquery.NewDocumentFromReader(s.send(httptest.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+"/api", nil)).Body)
	must(t, err)
	if got := words(page.Find("nav [aria-current=page]")); got != "API" {
		t.Errorf("the navigation marks %q, want API", got)
	}
	calls := page.Find(".calls li")
	if calls.Length() != 11 {
		t.Fatalf("the page has %d examples, want 11", calls.Length())
	}
	for _, call := range calls.EachIter() {
		line := call.Find("button").AttrOr("data-copy", "")
		if line != call.Find("pre").Text() || !strings.Contains(line, server.URL+"/api/v1/") {
			t.Fatalf("the button copies %q, want the line shown, with this server's address", line)
		}
		shell := exec.CommandContext(t.Context(), "sh", "-c", line+" --silent --noproxy '*' --write-out '%{http_code}'")
		shell.Env = append(os.Environ(), "TOKEN=secret")
		got, err := shell.Output()
		must(t, err)
		want := "204"
		if answer := call.Find(".reply code").Text(); answer != "" {
			want = strings.ReplaceAll(regexp.QuoteMeta(answer), "…", ".*") + "\n200"
		}
		if !regexp.MustCompile("^" + want + "$").Match(got) {
			t.Errorf("%s\nprinted %s, want %s", line, got, want)
		}
	}
}
