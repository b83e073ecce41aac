package browser_test

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/mxschmitt/playwright-go"

	"rollcall/internal/redisproc/redistest"
)

var expect = playwright.NewPlaywrightAssertions(float64(patience.Milliseconds()))

// tab is a browser tab with storage of its own. Its test fails if axe-core faults a page
// that it loads, or if anything reaches the console: a script's error, a missing file, a breach of the CSP.
type tab struct {
	playwright.Page
	t       *testing.T
	scripts bool

	mu      sync.Mutex
	console []string
}

var (
	desktop  = playwright.BrowserNewContextOptions{Viewport: &playwright.Size{Width: 1440, Height: 900}}
	phone    = playwright.BrowserNewContextOptions{Viewport: &playwright.Size{Width: 390, Height: 844}}
	noScript = playwright.BrowserNewContextOptions{Viewport: desktop.Viewport, JavaScriptEnabled: new(false)}
)

func visit(t *testing.T, device playwright.BrowserNewContextOptions, url string) *tab {
	t.Helper()
	context, err := chromium.NewContext(device)
	must(t, err)
	context.SetDefaultTimeout(float64(patience.Milliseconds()))
	page, err := context.NewPage()
	must(t, err)
	b := &tab{Page: page, t: t, scripts: device.JavaScriptEnabled == nil}
	page.OnConsole(func(message playwright.ConsoleMessage) { b.log(message.Text()) })
	page.OnPageError(func(err error) { b.log(err.Error()) })
	t.Cleanup(func() {
		must(t, context.Close())
		b.mu.Lock()
		defer b.mu.Unlock()
		for _, line := range b.console {
			t.Errorf("the console says: %s", line)
		}
	})
	b.open(url)
	return b
}

func (b *tab) log(line string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.console = append(b.console, line)
}

// refused takes from the console the line that Chromium writes for a page
// with this status, which must be there.
func (b *tab) refused(status int) {
	b.t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.IndexFunc(b.console, func(line string) bool { return strings.Contains(line, "status of "+strconv.Itoa(status)) })
	if i < 0 {
		b.t.Fatalf("no page had the status %d", status)
	}
	b.console = slices.Delete(b.console, i, i+1)
}

func (b *tab) open(url string) {
	b.t.Helper()
	_, err := b.Goto(url)
	must(b.t, err)
	b.settle()
}

// load does something that leads to another page, and lets that settle.
func (b *tab) load(action func() error) {
	b.t.Helper()
	b.leave(action)
	b.settle()
}

// leave does something that leads to another page, and waits until that has loaded.
func (b *tab) leave(action func() error) {
	b.t.Helper()
	must(b.t, b.WaitForLoadState()) // or this page's event would be taken for the next one's
	_, err := b.ExpectEvent("load", action)
	must(b.t, err)
}

// settle audits the page. On a busy machine an import or a scan of memory first shows its progress,
// and reloads until it has a result. Then settle waits for that, and audits both.
func (b *tab) settle() {
	b.t.Helper()
	settled := func() bool {
		done, err := b.Evaluate(`document.readyState === "complete" && !document.querySelector("#progress")`)
		return err == nil && done == true // a reload interrupts the script
	}
	if !settled() {
		b.audit()
		redistest.Await(b.t, "the result", settled)
	}
	b.audit()
}

// until waits for an expression to be true. Playwright compiles a function once, but a bare
// expression at every poll, and the CSP forbids all of those but the first.
func (b *tab) until(expression string) {
	b.t.Helper()
	_, err := b.WaitForFunction("() => "+expression, nil, playwright.PageWaitForFunctionOptions{Polling: 20})
	must(b.t, err)
}

// follow clicks a link, or a button that submits.
func (b *tab) follow(selector string) {
	b.t.Helper()
	b.load(func() error { return b.Locator(selector).Click() })
}

// goTo opens a page from the navigation, unfolding its group if need be.
func (b *tab) goTo(title string) {
	b.t.Helper()
	entry := "a:text-is('" + title + "')"
	folded, err := b.Locator("#navigation details:not([open]):has(" + entry + ") > summary").All()
	must(b.t, err)
	for _, heading := range folded {
		must(b.t, heading.Click())
	}
	b.follow("#navigation " + entry)
	b.sees("h1", title)
}

func (b *tab) control(label string) playwright.Locator {
	return b.GetByLabel(label, playwright.PageGetByLabelOptions{Exact: new(true)})
}

func (b *tab) fill(label, text string) {
	b.t.Helper()
	must(b.t, b.control(label).Fill(text))
}

func (b *tab) choose(label, option string) {
	b.t.Helper()
	_, err := b.control(label).SelectOption(playwright.SelectOptionValues{Labels: &[]string{option}})
	must(b.t, err)
}

// pick chooses from a menu that submits its form at once.
func (b *tab) pick(label, option string) {
	b.t.Helper()
	b.load(func() error {
		b.choose(label, option)
		return nil
	})
}

// sees waits until the element has exactly this text.
func (b *tab) sees(selector, text string) {
	b.t.Helper()
	must(b.t, expect.Locator(b.Locator(selector)).ToHaveText(text))
}

// finds waits until the element has this among its text.
func (b *tab) finds(selector, text string) {
	b.t.Helper()
	must(b.t, expect.Locator(b.Locator(selector)).ToContainText(text))
}

func (b *tab) text(selector string) string {
	b.t.Helper()
	text, err := b.Locator(selector).InnerText()
	must(b.t, err)
	return text
}

// numbers reads counts such as 12,345.
func (b *tab) numbers(selector string) []int64 {
	b.t.Helper()
	texts, err := b.Locator(selector).AllInnerTexts()
	must(b.t, err)
	numbers := make([]int64, len(texts))
	for i, text := range texts {
		numbers[i], err = strconv.ParseInt(strings.ReplaceAll(text, ",", ""), 10, 64)
		must(b.t, err)
	}
	return numbers
}

// download returns the file that a link saves.
func (b *tab) download(selector string) string {
	b.t.Helper()
	download, err := b.ExpectDownload(func() error { return b.Locator(selector).Click() })
	must(b.t, err)
	path, err := download.Path()
	must(b.t, err)
	content, err := os.ReadFile(path)
	must(b.t, err)
	return string(content)
}

// fits checks that the page needs no scrolling sideways.
func (b *tab) fits() {
	b.t.Helper()
	excess, err := b.Evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
	must(b.t, err)
	if excess != 0 {
		b.t.Errorf("%s is %v px too wide", b.URL(), excess)
	}
}

func TestATabWaitsForWhatComesLate(t *testing.T) {
	t.Parallel()
	b := visit(t, desktop, withRedis(t).serve())
	b.until("(window.polls = (window.polls ?? 0) + 1) > 2")

	_, err := b.Evaluate(`() => {
		document.body.append(Object.assign(document.createElement("div"), { id: "progress" }));
		setTimeout(() => location.reload(), 1000);
	}`)
	must(t, err)
	b.settle()
	if polls, err := b.Evaluate("window.polls"); polls != nil || err != nil {
		t.Errorf("the page that shows progress is still there (%v)", err)
	}
}
