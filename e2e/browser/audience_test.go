package browser_test

import (
	"testing"

	"github.com/dustin/go-humanize"
)

func TestAudienceFromMenusAlone(t *testing.T) {
	t.Parallel()
	site := alone(t).start("demo", "--users", "20000")
	b := visit(t, desktop, site+"/audience")
	b.pick("Add a condition", "city")
	b.pick("Condition 2 value", "北京")
	b.pick("Add a condition", "gender")
	b.pick("Condition 3 value", "male")
	b.pick("Add a condition", "order")
	b.pick("Condition 4 verb", "did not do")
	b.pick("Condition 4 period", "at any time")
	const query = "signin[last 7d] and city = 北京 and gender = male and not order[ever]"
	want := humanize.Comma(count(t, site, query))
	b.sees("#q", query)
	b.sees("#answer .stat-value", want)
	visit(t, desktop, b.URL()).sees("#answer .stat-value", want)

	b.follow("text=Save as an audience")
	b.fill("Name", "北京 prospects")
	b.follow("button:text('Save')")
	b.sees(".done", "Saved 北京 prospects. Any question can now use its name.")
	b.follow("#audiences h3 a")
	b.sees("#answer .stat-value", want)
	must(t, expect.Locator(b.Locator(".done")).ToHaveCount(0))

	b.pick("Add a condition", "None of…")
	b.pick("Add to group 2", "vip")
	b.pick("Add to group 2", "blocked")
	b.sees("#q", `"北京 prospects" and not (vip or blocked)`)
}
