package browser_test

import (
	"testing"
)

func TestAMetricIsBuiltFromMenusAndMendedByHand(t *testing.T) {
	t.Parallel()
	p := withRedis(t)
	p.feed("user_id,date,revenue,platform\n1,2024-03-01,1200.50,ios\n1,2024-03-01,30,android\n2,2024-03-01,19.90,ios\n",
		"import", "-", "--event", "order", "--amount", "revenue", "--property", "platform")
	site := p.serve()
	b := visit(t, phone, site+"/metric").logIn()
	b.sees(".stat-value", "1,250.40")
	b.pick("Metric: number: property", "platform = ios")
	b.pick("Metric: divisor", "users of order")
	b.sees(".stat-value", "610.20")
	must(t, expect.Locator(b.control("Metric")).ToHaveValue("sum(order{platform = ios}, revenue) / users(order)"))
	b.fits()

	_, err := b.GoBack()
	must(t, err)
	b.sees(".stat-value", "1,220.40")
	must(t, expect.Locator(b.control("Metric: divisor")).ToHaveValue(""))

	b.fill("Metric", "times(order) *")
	b.follow("button:text('Show')")
	b.refused(400)
	b.fill("Metric", "times(order) * 2")
	b.follow("button:text('Show')")
	b.sees(".stat-value", "6")

	b.open(site + "/distribution")
	b.fits()
	b.load(func() error { return b.Locator("a.mark").Last().Click() })
	b.sees("#answer .stat-value", "1")
}
