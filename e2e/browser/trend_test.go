package browser_test

import (
	"testing"

	"github.com/dustin/go-humanize"
)

func TestTrendWithMenusAndKeyboard(t *testing.T) {
	t.Parallel()
	site := alone(t).start("demo")
	orders := humanize.Comma(count(t, site, "order[yesterday] and city = 北京"))
	b := visit(t, desktop, site+"/trend")
	b.pick("Add a series", "order")
	b.pick("Only among", "city = 北京")
	b.sees(".stat:nth-child(2) .stat-value", orders)

	must(t, b.Locator("a.mark[tabindex='0']").Focus())
	for _, key := range []string{"End", "ArrowLeft", "ArrowUp"} {
		must(t, b.Keyboard().Press(key))
	}
	b.sees(".tooltip :nth-child(2)", humanize.Comma(count(t, site, "signin[yesterday] and city = 北京"))+" users")
	b.sees(".tooltip :nth-child(3)", "signin")
	must(t, b.Keyboard().Press("ArrowDown"))
	b.sees(".tooltip :nth-child(3)", "order")
	b.load(func() error { return b.Keyboard().Press("Enter") })
	b.sees("#answer .stat-value", orders)

	b.open(site + "/trend?q=signin&q=order")
	must(t, b.control("Series 2: type a query").Click())
	b.fill("Series 2", "order and city = 北京")
	b.follow("button:text('Show')")
	b.follow("[aria-label='Remove series 1']")
	b.sees(".stat-label", "order and city = 北京")
	b.sees(".stat-value", orders)

	for _, path := range []string{"/trend?q=signin&q=order&by=city&compare=previous", "/retention?by=city&mode=on-or-after"} {
		visit(t, phone, site+path).fits()
	}
}
