package browser_test

import (
	"strings"
	"sync"
)

const axePath = "../../.tools/node_modules/axe-core/axe.min.js"

var (
	axe []byte
	// audited holds the shapes that axe-core has seen. It takes a second a page, and most pages repeat a shape.
	audited sync.Map
)

// shapeScript describes a page by its path, language, theme, width and kinds of element, whatever its text.
const shapeScript = `() => [
	location.pathname, document.documentElement.lang, innerWidth, matchMedia("(prefers-color-scheme: dark)").matches,
	...new Set([...document.querySelectorAll("*")].map((e) => e.localName + "." + e.classList)),
].sort().join()`

// auditScript gives the page's faults as text, or null if axe-core is not in the page yet.
const auditScript = `async () => {
	if (!window.axe) return null;
	const { violations } = await axe.run({ preload: false, resultTypes: ["violations"] });
	return violations.map(({ id, nodes }) => id + ": " + nodes.slice(0, 3).map((n) => n.html.slice(0, 200) + "\n" + n.failureSummary).join("\n")).join("\n");
}`

// audit runs all of axe-core's default rules on the page. They need the timers of JavaScript.
func (b *tab) audit() {
	b.t.Helper()
	if !b.scripts {
		return
	}
	shape, err := b.Evaluate(shapeScript)
	var found any = ""
	if _, seen := audited.LoadOrStore(shape, true); err == nil && !seen {
		// A page that is audited in two looks loads axe-core only for the first.
		if found, err = b.Evaluate(auditScript); err == nil && found == nil {
			found, err = b.Evaluate("() => {" + string(axe) + "\n; return (" + auditScript + ")() }")
		}
	}
	if err != nil && strings.Contains(err.Error(), "context was destroyed") { // a page that shows progress has reloaded
		audited.Delete(shape)
		must(b.t, b.WaitForLoadState())
		b.audit()
		return
	}
	must(b.t, err)
	if found != "" {
		b.t.Errorf("axe-core faults %s at %d px:\n%s", b.URL(), b.ViewportSize().Width, found)
	}
}
