package browser_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"rollcall/internal/redisproc/redistest"
)

func TestFromAnEmptyDashboardThroughDiscoveryToRetention(t *testing.T) {
	t.Parallel()
	source, p := redistest.Single(t), withRedis(t)
	now := today(t, p.run("catalog", "--format", "json"))
	day := func(back int) string { return now.AddDate(0, 0, -back).Format(time.DateOnly) }
	for key, users := range map[string][]int64{
		"reg:" + day(3): {10, 20, 30, 4000}, "reg:" + day(2): {50, 60}, "reg:" + day(1): {70},
		"act:" + day(3): {10, 20, 30, 4000}, "act:" + day(2): {10, 20, 4000, 50, 60}, "act:" + day(1): {4000, 60, 70},
		"city:北京": {10, 20}, "city:上海": {4000},
	} {
		for _, user := range users {
			must(t, source.Client.SetBit(t.Context(), key, user, 1).Err())
		}
	}
	site := p.serve("--source", source.ReadOnlyURL(t))
	b := visit(t, desktop, site).logIn()
	b.follow("text=Scan for them")
	b.sees("#found h2", "3 families of bitmaps in 8 keys")
	b.follow("button:text('clear proposal')")
	must(t, b.GetByLabel("one dimension").Check())
	b.follow("#found button:text-is('Attach')")
	b.sees(".done", "Attached 2 keys as city.")

	b.open(fmt.Sprintf("%s/retention?start=reg&return=act&periods=1&from=%s&to=%s", site, day(3), day(2)))
	if got, want := b.numbers("#cohorts .count"), []int64{4, 3, 2, 1}; !slices.Equal(got, want) {
		t.Errorf("the cohorts have %v, want %v", got, want)
	}
	must(t, source.Client.SetBit(t.Context(), "act:"+day(2), 30, 1).Err())
	b.follow("button:text('Refresh')")
	if got, want := b.numbers("#cohorts .count"), []int64{4, 4, 2, 1}; !slices.Equal(got, want) {
		t.Errorf("after a late write the cohorts have %v, want %v", got, want)
	}
}
