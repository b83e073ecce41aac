package browser_test

import (
	"testing"

	"github.com/dustin/go-humanize"
)

func TestAudienceBecomesACampaignThatIsFoundAgainAndCompared(t *testing.T) {
	t.Parallel()
	site := alone(t).start("demo", "--users", "5000")
	heldOut, treated := count(t, site, "vip and sample(20%, 回归)"), count(t, site, "vip and not sample(20%, 回归)")
	b := visit(t, desktop, site+"/audience?q=vip")
	b.follow("text=Start a campaign")
	b.fill("Name", "回归")
	b.fill("Hold out", "20%")
	b.follow("button:text('Start the campaign')")
	b.sees("#campaign li:nth-child(2) h3 + p", "回归:holdout-20 has "+humanize.Comma(heldOut)+" users.")

	b.follow("#campaign >> text=List or export them")
	b.sees(".stat-value", humanize.Comma(treated))

	b.open(site + "/data")
	b.follow("#names >> text=回归:holdout-20")
	b.follow("text=See whether it worked")
	b.finds(".answer", "of “回归:treated-80” reached the goal")
	b.finds("#arms", humanize.Comma(treated))
}
