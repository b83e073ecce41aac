package browser_test

import (
	"testing"

	"github.com/dustin/go-humanize"
	"github.com/mxschmitt/playwright-go"
)

func TestChosenCitiesAreComparedWithAnEarlierDay(t *testing.T) {
	t.Parallel()
	site := alone(t).start("demo")
	earlier := humanize.Comma(count(t, site, "signin[today-20d] and city = 北京"))
	for _, device := range []playwright.BrowserNewContextOptions{phone, noScript} {
		b := visit(t, device, site+"/trend?by=city&from=yesterday&to=yesterday")
		choose := b.choose
		if b.scripts {
			choose = b.pick
		}
		choose("Limit the split to a value", "北京")
		choose("Compare with", "from a day…")
		b.fill("First day to compare with", "today-20d")
		b.follow("button:text('Show')")
		b.sees("[data-term=only] dd", "北京")
		b.follow("#points td:last-child a")
		b.sees("#answer .stat-value", earlier)
	}
}
