package browser_test

import "testing"

// undoAndEdit adds a condition and a step, takes each back with Back, and then edits without running.
func undoAndEdit(t *testing.T, site string) {
	b := visit(t, desktop, site+"/audience?q=signin")
	// These pages are audited by other tests.
	pick := func(label, option string) {
		t.Helper()
		b.leave(func() error {
			b.choose(label, option)
			return nil
		})
	}
	back := func() {
		t.Helper()
		_, err := b.GoBack()
		must(t, err)
	}
	pick("Add a condition", "vip")
	back()
	pick("Condition 1 period", "yesterday")
	b.sees("#q", "signin[yesterday]")

	b.glance(site + "/funnel?step=register&step=order")
	pick("Add a step", "read")
	back()
	pick("Step 1", "signin")
	must(t, expect.Locator(b.Locator(".lane-name")).ToHaveText([]string{"1. signin", "2. order"}))

	b.fill("Window", "1")
	must(t, expect.Locator(b.Locator(".old-answer p")).ToBeInViewport())
	for _, link := range []string{"#save-report", "a[download] >> nth=0"} {
		must(t, expect.Locator(b.Locator(link)).ToHaveAttribute("aria-disabled", "true"))
	}
	b.fill("Window", "")
	must(t, expect.Locator(b.Locator(".old-answer p")).ToBeHidden())
}
