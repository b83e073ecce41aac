package browser_test

import (
	"slices"
	"testing"

	"github.com/dustin/go-humanize"
)

func TestFunnelIsBuiltFromMenus(t *testing.T) {
	t.Parallel()
	site := alone(t).start("demo")
	const reached = "#conversion td:nth-child(2)"
	b := visit(t, desktop, site+"/funnel?step=register&from=today-20d&to=today-10d")
	b.pick("Add a step", "read")
	b.pick("Add a step", "page:/cart")
	b.pick("Add a step", "order")
	b.follow("[aria-label='Remove step 2']")
	b.sees(".lane-name >> nth=1", "2. page:/cart")
	wide := b.numbers(reached)

	b.fill("Window", "1")
	b.follow("button.primary")
	narrow := b.numbers(reached)
	if len(narrow) != 3 || narrow[0] != wide[0] || narrow[2] == 0 || narrow[2] >= wide[2] {
		t.Fatalf("the steps have %v users within 14 days, and %v within 1", wide, narrow)
	}
	other := visit(t, phone, b.URL())
	other.fits()
	if again := other.numbers(reached); !slices.Equal(again, narrow) {
		t.Errorf("a new window shows %v, want %v", again, narrow)
	}

	dropped := humanize.Comma(narrow[0] - narrow[1])
	must(t, b.Locator("a.mark[tabindex='0']").Focus())
	must(t, b.Keyboard().Press("ArrowDown"))
	must(t, b.Keyboard().Press("ArrowRight"))
	b.sees(".tooltip :nth-child(2)", dropped+" users")
	b.load(func() error { return b.Keyboard().Press("Enter") })
	b.sees("#answer .stat-value", dropped)
}
