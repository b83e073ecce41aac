package browser_test

import (
	"testing"

	"github.com/mxschmitt/playwright-go"
)

func TestArrangingKeepsThePlaceAndTheFocus(t *testing.T) {
	t.Parallel()
	list := visit(t, noScript, alone(t).start("demo")+"/dashboards")
	list.follow("#dashboards a >> nth=0")
	form := list.URL() + "/edit"
	for _, scripts := range []bool{true, false} {
		b := visit(t, playwright.BrowserNewContextOptions{Viewport: &playwright.Size{Width: 1280, Height: 400}, JavaScriptEnabled: &scripts}, form)
		title := b.text(".layout li:nth-last-child(2) strong")
		must(t, b.Locator(".layout li:nth-last-child(2) [name=down]").Focus())
		before, err := b.Evaluate("scrollY")
		must(t, err)
		b.load(func() error { return b.Keyboard().Press("Enter") })
		b.sees(".layout li:last-child:has([name=up]:focus) strong", title)
		must(t, expect.Locator(b.Locator(":focus")).ToBeInViewport())
		if after, err := b.Evaluate("scrollY"); before == 0 || scripts && after != before || err != nil {
			t.Errorf("the page was scrolled by %v, and now by %v (%v)", before, after, err)
		}
		b.load(func() error { return b.Keyboard().Press("Enter") })
		_, err = b.GoBack()
		must(t, err)
		b.sees(".layout li:last-child strong", title)
	}
}
