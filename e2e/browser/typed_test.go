package browser_test

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/mxschmitt/playwright-go"
)

func TestWhatIsTypedIsSentOnceAndGoesWithItsSession(t *testing.T) {
	t.Parallel()
	site := withRedis(t).serve()
	b := visit(t, noScript, site+"/tokens").logIn()
	b.fill("Name", "job")
	b.doubleClick("#add button.primary")
	b.finds("#secret", "rc_")

	b = visit(t, desktop, site+"/import").logIn()
	b.scripts = false // other journeys audit these pages
	back := func() {
		_, err := b.GoBack()
		must(t, err)
	}
	b.open(site + "/data/new-tag")
	b.fill("Name", "staff")
	must(t, b.Locator("[name=ids]").Fill("ann@example.test"))
	b.open(site + "/tokens")
	b.sees("#tokens tbody th", "job")
	back()
	must(t, expect.Locator(b.Locator("[name=ids]")).ToHaveValue("ann@example.test"))
	b.follow("button:text('Make the tag')")
	back()
	must(t, expect.Locator(b.Locator("[name=ids]")).ToHaveValue(""))

	must(t, b.Locator("[name=ids]").Fill("bo@example.test"))
	b.open(site + "/tokens")
	b.until("JSON.stringify(sessionStorage).includes('bo@example.test')")
	other, err := b.Context().NewPage()
	must(t, err)
	_, err = other.Goto(site + "/tokens")
	must(t, err)
	must(t, other.Locator("button:text('Log out')").Click())
	b.until("!JSON.stringify(sessionStorage).includes('example.test')")
	back()
	b.sees("h1", "Log in")
}

// doubleClick presses a button again once the server has answered the first press, whose answer never arrives.
func (b *tab) doubleClick(selector string) {
	b.t.Helper()
	var pressed atomic.Bool
	answered := make(chan error, 1)
	must(b.t, b.Route("**", func(route playwright.Route) {
		if route.Request().Method() != http.MethodPost || pressed.Swap(true) {
			_ = route.Continue() // if this fails, no page loads
			return
		}
		_, err := route.Fetch()
		answered <- err
	}))
	must(b.t, b.Locator(selector).Hover())
	box, err := b.Locator(selector).BoundingBox()
	must(b.t, err)
	click := func() error { return b.Mouse().Click(box.X+box.Width/2, box.Y+box.Height/2) }
	must(b.t, click())
	must(b.t, <-answered)
	b.load(click)
}

func TestBackFindsARefusedFormAndASecondClickFindsNoButton(t *testing.T) {
	t.Parallel()
	site := alone(t).start("demo")
	b := visit(t, desktop, site+"/reports/new?analysis=count&params=q%3Dvip")
	b.scripts = false // other journeys audit these pages
	b.fill("Title", "Ours")
	b.choose("Schedule", "every day")
	must(t, b.Locator("[name='schedule.at']").Fill("25:99"))
	b.follow("#save")
	b.refused(http.StatusBadRequest)
	b.fill("Description", "typed after the mistake")
	b.goTo("Dashboards")
	_, err := b.GoBack()
	must(t, err)
	must(t, expect.Locator(b.control("Title")).ToHaveValue("Ours"))
	must(t, expect.Locator(b.control("Description")).ToHaveValue("typed after the mistake"))

	// The browser counts a click as the second one even if the first was on the page before.
	must(t, b.Locator("#save").Hover())
	_, err = b.Evaluate(`addEventListener("submit", (event) => { event.preventDefault(); window.sent = true })`)
	must(t, err)
	for _, count := range []int{2, 1} {
		must(t, b.Mouse().Down(playwright.MouseDownOptions{ClickCount: &count}))
		must(t, b.Mouse().Up(playwright.MouseUpOptions{ClickCount: &count}))
		sent, err := b.Evaluate("window.sent === true")
		must(t, err)
		if sent != (count == 1) {
			t.Errorf("after click %d, the form is sent: %v", count, sent)
		}
	}
}
