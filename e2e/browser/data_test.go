package browser_test

import (
	"testing"

	"github.com/dustin/go-humanize"
)

func TestAudienceBecomesATagThatIsEditedAndDeleted(t *testing.T) {
	t.Parallel()
	const users = ".stat:first-child .stat-value"
	site := alone(t).start("demo", "--users", "20000")
	vips := count(t, site, "vip")
	b := visit(t, desktop, site+"/audience?q=vip")
	b.follow("text=Save as a tag")
	b.fill("Name", "十二月 vips")
	b.follow("button:text('Make the tag')")
	b.sees(users, humanize.Comma(vips))

	b.fill("User ids", "ann，bob\ncy, ann")
	b.follow("button:text('Add to the tag')")
	b.sees(".done", `Added 3 users to "十二月 vips".`)
	b.fill("User ids", "bob dee")
	b.follow("button:text('Remove from the tag')")
	b.sees(users, humanize.Comma(vips+2))

	b.open(site + "/user?id=ann")
	b.follow("text=Erase this user")
	b.follow("button:text-is('Erase')")
	b.fill("Search names", "十二月")
	b.follow("button:text('Search')")
	b.sees("#names .users > a", humanize.Comma(vips+1))

	b.follow("#names .name a")
	b.follow("text=Delete the whole tag")
	b.follow("button:text-is('Delete')")
	b.sees(".done", `Deleted the tag "十二月 vips" with its `+humanize.Comma(vips+1)+" users.")
}
