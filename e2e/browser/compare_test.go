package browser_test

import (
	"net/http"
	"testing"

	"github.com/dustin/go-humanize"
)

func TestJobCompareWithLastWeekAndWithAnyDay(t *testing.T) {
	t.Parallel()
	site := alone(t).start("demo")
	b := visit(t, desktop, site+"/trend?q=signin&from=today-7d&to=yesterday")
	day := b.control("First day to compare with")
	must(t, expect.Locator(day).ToBeHidden())
	b.pick("Compare with", "last week")
	b.finds(".legend", "signin, a week before")

	b.pick("Compare with", "from a day…")
	b.fill("First day to compare with", "today")
	b.follow("button.primary")
	b.refused(http.StatusBadRequest)
	b.finds(".mistake", "the other range must begin before this one")
	b.fill("First day to compare with", "today-40d")
	b.follow("button.primary")
	must(t, expect.Locator(day).ToHaveValue("today-40d"))
	visit(t, phone, b.URL()).fits()
	b.follow("#points tbody tr:last-child td.number:last-child a")
	b.sees("#answer .stat-value", humanize.Comma(count(t, site, "signin[today-40d]")))
}
