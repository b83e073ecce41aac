package browser_test

import (
	"testing"

	"github.com/mxschmitt/playwright-go"
)

func TestUploadShowsItsPercentageAndItsRefusal(t *testing.T) {
	t.Parallel()
	b := visit(t, desktop, withRedis(t).serve()+"/import").logIn()
	seen := make(chan struct{})
	must(t, b.Route("**/import", func(route playwright.Route) {
		<-seen
		_ = route.Continue() // the page would show that it failed
	}))
	must(t, b.Locator("#file").SetInputFiles(playwright.InputFile{Name: "empty.csv", MimeType: "text/csv", Buffer: []byte{}}))
	b.sees("[data-uploading]", "Uploading empty.csv… 0%")
	close(seen)
	b.finds("#file-mistake", "empty")
	b.refused(400)
	b.load(b.chooseFile)
	b.sees("main h2 >> nth=0", "登录.csv")
}
