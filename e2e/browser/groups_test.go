package browser_test

import (
	"strings"
	"testing"
)

func TestAFunnelIsSplitAndRetentionIsPinnedAsLines(t *testing.T) {
	t.Parallel()
	site := alone(t).start("demo", "--users", "5000", "--days", "45")
	b := visit(t, desktop, site+"/funnel?step=register&step=read&from=today-30d&to=today-15d")
	b.pick("Split by", "channel")
	b.finds(".answer", "conversion is highest for channel = ")
	b.pick("Limit the split to a value", "ads")
	b.sees("#conversions tbody tr:nth-child(2) th", "ads")
	const dropped = "#conversions tbody tr:last-child .dropped a"
	users := strings.Fields(b.text(dropped))[0]
	b.follow(dropped)
	b.sees("#answer .stat-value", users)

	b.open(site + "/retention")
	b.follow("button:text('Lines by cohort date')")
	b.saveReport("Is it getting better?")
	b.putOnNewDashboard("Growth")
	b.finds(".tile .answer", "From the earlier cohorts")
	const dayThirty = ".tile a.mark.series-2 >> nth=0"
	must(t, b.Locator(dayThirty).Focus())
	b.sees(".tooltip :nth-child(3)", "Day 30")
	users = strings.Fields(b.text(".tooltip :nth-child(4)"))[0]
	b.follow(dayThirty)
	b.sees("#answer .stat-value", users)
}
