package browser_test

import (
	"testing"

	"github.com/dustin/go-humanize"
)

func TestDriversFindTheDemosCause(t *testing.T) {
	t.Parallel()
	b := visit(t, desktop, alone(t).start("demo", "--users", "30000", "--days", "40")+"/retention")
	b.follow(".card a[href^='/drivers']")
	b.sees(".answer strong >> nth=0", "follow")
	b.sees(".lane-name >> nth=-1", "crash")
	b.sees(".unclear .part", "tutorial Could be chance")

	b.choose("Add an event", "page:*")
	b.fill("Measured period", "3")
	b.follow("button.primary")
	b.choose("Add an event", "follow")
	b.follow("button.primary")
	b.follow("[aria-label='Remove event 1']")
	counts := b.numbers("#drivers .count")
	if len(counts) != 4 {
		t.Fatalf("the table has the counts %v, want those of one event", counts)
	}
	visit(t, phone, b.URL()).fits()

	must(t, b.Locator("a.mark[tabindex='0']").Focus())
	must(t, b.Keyboard().Press("ArrowRight"))
	b.load(func() error { return b.Keyboard().Press("Enter") })
	b.sees("#answer .stat-value", humanize.Comma(counts[3]))
}
