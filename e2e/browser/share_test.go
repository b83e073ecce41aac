package browser_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/dustin/go-humanize"
)

func TestFromTheFirstRunToALinkThatIsSharedAndRevoked(t *testing.T) {
	t.Parallel()
	p := withRedis(t)
	p.run("generate", "--users", "2000", "--days", "7")
	vips := decode[struct{ Count int64 }](t, p.run("count", "vip", "--format", "json")).Count
	setup := p.startUntil(regexp.MustCompile(`http://\S+/setup\?\S+`), "serve")
	site, _, _ := strings.Cut(setup, "/setup")

	admin := visit(t, desktop, setup)
	admin.fill("Your name", "ada")
	admin.fill("Password", "correct horse")
	admin.follow("button:text('Create the admin')")
	admin.open(site + "/audience?q=vip")
	admin.saveReport("Our <VIPs>")
	admin.follow("main a:text-is('Share')")
	admin.choose("Expires", "After 7 days")
	admin.fill("Password", "open sesame")
	admin.follow("button:text('Make a link')")
	link := admin.text("#links pre")

	visitor := visit(t, phone, link)
	visitor.fill("Password", "open sesame")
	visitor.follow("button:text('Open')")
	visitor.refused(http.StatusUnauthorized)
	visitor.sees("h1", "Our <VIPs>")
	visitor.sees(".stat-value", humanize.Comma(vips))
	visitor.fits()
	if csv := visitor.download("a.csv"); !strings.Contains(csv, "count,total,share,state") {
		t.Errorf("the CSV is %q", csv)
	}

	admin.follow("button:text('Revoke')")
	admin.sees(".blank h2", "No links yet")
	visitor.open(link)
	visitor.sees("h1", "This link does not open anything")
	visitor.refused(http.StatusNotFound)
}
