package browser_test

import (
	"strings"
	"sync"
)

const axePath = "../../.tools/node_modules/axe-core/axe.min.js"

var (
	axe []byte
	// audited holds the traits that axe-core has seen. It takes a second a page, and most pages have no new trait.
	audited sync.Map
)

// traitsScript lists the page's path and language, and each kind of element that it has, all in its theme and width.
const traitsScript = `() => [
	location.pathname + " " + document.documentElement.lang,
	...new Set([...document.querySelectorAll("*")].map((e) => e.localName + "." + e.classList)),
].map((trait) => [trait, innerWidth, matchMedia("(prefers-color-scheme: dark)").matches].join(" ")).join("\n")`

// claimTraits returns those of the page's traits that no audit has seen.
func (b *tab) claimTraits() (fresh []string, err error) {
	traits, err := b.Evaluate(traitsScript)
	if err != nil {
		return nil, err
	}
	for trait := range strings.SplitSeq(withoutID(traits.(string)), "\n") {
		if _, seen := audited.LoadOrStore(trait, true); !seen {
			fresh = append(fresh, trait)
		}
	}
	return fresh, nil
}

// auditScript gives the page's faults as text, or null if axe-core is not in the page yet.
const auditScript = `async () => {
	if (!window.axe) return null;
	const { violations } = await axe.run({ preload: false, resultTypes: ["violations"] });
	return violations.map(({ id, nodes }) => id + ": " + nodes.slice(0, 3).map((n) => n.html.slice(0, 200) + "\n" + n.failureSummary).join("\n")).join("\n");
}`

// audit runs all of axe-core's default rules on the page, if it has a new trait. They need the timers of JavaScript.
func (b *tab) audit() {
	b.t.Helper()
	if !b.scripts {
		return
	}
	fresh, err := b.claimTraits()
	var found any = ""
	if len(fresh) > 0 {
		// A page that is audited in two looks loads axe-core only for the first.
		if found, err = b.Evaluate(auditScript); err == nil && found == nil {
			found, err = b.Evaluate("() => {" + string(axe) + "\n; return (" + auditScript + ")() }")
		}
	}
	if err != nil && strings.Contains(err.Error(), "context was destroyed") { // a page that shows progress has reloaded
		for _, trait := range fresh {
			audited.Delete(trait)
		}
		must(b.t, b.WaitForLoadState())
		b.audit()
		return
	}
	must(b.t, err)
	if found != "" {
		b.t.Errorf("axe-core faults %s at %d px:\n%s", b.URL(), b.ViewportSize().Width, found)
	}
}
