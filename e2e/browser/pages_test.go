package browser_test

import (
	"flag"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mxschmitt/playwright-go"

	"rollcall/internal/receivertest"
	"rollcall/internal/redisproc/redistest"
)

var (
	pagesDir      = flag.String("pages", "", "write a screenshot of every page into this `directory`")
	pagesLanguage = flag.String("lang", "", "inspect every page in the language of this `tag`")
)

const longName = "二〇二六年双十一全球狂欢节华东地区新老会员连续签到领取满三百减五十优惠券活动"

func TestEveryPageOfAFullStore(t *testing.T) {
	t.Parallel()
	source, p := redistest.Single(t), withRedis(t)
	for _, key := range []string{"sign:" + time.Now().Format(time.DateOnly), "uv:" + longName, "uv:home", "tmp:and:1"} {
		must(t, source.Client.SetBit(t.Context(), key, 17_000_000, 1).Err())
	}
	p.env = append(p.env, "ROLLCALL_SOURCE="+source.ReadOnlyURL(t))
	p.run("generate", "--users", "3000", "--days", "10")
	p.feed(fmt.Sprintf("user_id,%[1]s门店\n1,%[1]s\n2,北京\n", longName), "import", "-", "--event", longName, "--date", "today", "--dimension", "2")
	p.run("tag", "add", longName+"名单", "1", "2")
	p.run("audience", "save", longName+"人群", longName+"名单 and signin", "--description", longName)
	p.run("attach", "sign", "sign:<yyyy-MM-dd>")
	p.run("token", "add", longName[:99], "--role", "recorder")
	site := p.serve()

	b := visit(t, desktop, site)
	b.inspectIn(*pagesLanguage, "login")
	b.logIn()
	b.open(site + "/breakdown?" + url.Values{"q": {longName}, "by": {longName + "门店"}}.Encode())
	b.inspectIn(*pagesLanguage, "long-breakdown")
	b.saveReport(longName)
	b.putOnNewDashboard(longName)
	dashboard := b.URL()
	link := b.share()
	receiver := receivertest.New(t, "webhook")
	receiver.Always(receivertest.Answer{Status: http.StatusForbidden, Body: longName})
	b.addChannel(site, longName, receiver)
	b.open(dashboard)
	b.follow("#send")
	b.follow("#subscribe")
	b.open(site + "/subscriptions/new?q=vip")
	b.follow("#send-now")
	b.speak(*pagesLanguage)
	b.crawl("full", site, "/user?id=1", "/members?q=vip", "/breakdown?by=city&by=gender", "/breakdown?by=channel&to=yesterday&compare=previous",
		"/retention?start=register&return=signin&periods=7&by=gender&from=today-6d", "/trend?by=channel", "/audience?q="+longName+"人群", "/trend?q="+longName,
		"/channels/new?kind=webhook", "/subscriptions/new?q="+longName+"人群", "/data/name?name="+longName, "/data/delete-days?name=order&from=today&to=today", strings.TrimPrefix(link, site))

	for i, wrong := range []struct {
		path   string
		status int
	}{
		{"/trend?q=sigin", http.StatusBadRequest}, {"/retention?from=31.2", http.StatusBadRequest},
		{"/user?id=nobody", http.StatusNotFound}, {"/nowhere", http.StatusNotFound},
	} {
		b.open(site + wrong.path)
		b.refused(wrong.status)
		b.inspect(fmt.Sprint("error-", i))
	}
}

func TestEveryPageOfAnEmptyStore(t *testing.T) {
	t.Parallel()
	site := withRedis(t).serve()
	b := visit(t, desktop, site).logIn()
	b.speak(*pagesLanguage)
	b.crawl("empty", site)
}

// speak switches the page to a language, unless that is "".
func (b *tab) speak(tag string) {
	b.t.Helper()
	if tag != "" {
		b.follow(".languages [hreflang=" + tag + "]")
	}
}

// inspectIn inspects the page in a language, and goes back to English.
func (b *tab) inspectIn(tag, name string) {
	b.t.Helper()
	b.speak(tag)
	b.inspect(name)
	if tag != "" {
		b.speak("en")
	}
}

var recordID = regexp.MustCompile(`^/(reports|dashboards|subscriptions|channels|alerts|s)/\w{8,}`)

// crawl inspects the given pages, and one of each other path that links lead to.
func (b *tab) crawl(name, site string, given ...string) {
	b.t.Helper()
	queue, seen := []string{site + "/"}, map[string]bool{"/": true}
	for _, path := range given {
		queue = append(queue, site+path)
	}
	for i := 0; i < len(queue); i++ {
		b.open(queue[i])
		links, err := b.Locator("a[href^='/']:not([download], [hreflang], [href^='/api/v1/'])").EvaluateAll("links => links.map((a) => a.getAttribute('href')).join(' ')")
		must(b.t, err)
		for link := range strings.FieldsSeq(links.(string)) {
			if path := pathOf(link); !seen[path] {
				seen[path], queue = true, append(queue, site+link)
			}
		}
		b.inspect(fmt.Sprintf("%s-%02d%s", name, i, strings.ReplaceAll(pathOf(strings.TrimPrefix(queue[i], site)), "/", "-")))
	}
	if len(queue) < 25 {
		b.t.Errorf("links led only to %q", queue)
	}
}

func pathOf(link string) string {
	path, _, _ := strings.Cut(link, "?")
	return withoutID(path)
}

func withoutID(path string) string { return recordID.ReplaceAllString(path, "/$1/ID") }

// inspect audits the page as a dark phone shows it, and ends as a light desktop.
// The other two pairs bring no colour or layout of their own, and are only photographed.
func (b *tab) inspect(name string) {
	b.t.Helper()
	for i, look := range []struct {
		size   *playwright.Size
		scheme *playwright.ColorScheme
	}{
		{phone.Viewport, playwright.ColorSchemeLight}, {desktop.Viewport, playwright.ColorSchemeDark},
		{phone.Viewport, playwright.ColorSchemeDark}, {desktop.Viewport, playwright.ColorSchemeLight},
	} {
		if i < 2 && *pagesDir == "" {
			continue
		}
		must(b.t, b.SetViewportSize(look.size.Width, look.size.Height))
		must(b.t, b.EmulateMedia(playwright.PageEmulateMediaOptions{ColorScheme: look.scheme}))
		b.fits()
		if i >= 2 {
			b.audit()
		}
		if *pagesDir != "" {
			b.photograph(filepath.Join(*pagesDir, fmt.Sprintf("%s-%d-%s.png", name, look.size.Width, *look.scheme)), true)
		}
	}
}

func (b *tab) photograph(path string, whole bool) {
	b.t.Helper()
	_, err := b.Screenshot(playwright.PageScreenshotOptions{Path: &path, FullPage: &whole, Caret: playwright.ScreenshotCaretInitial})
	must(b.t, err)
}
