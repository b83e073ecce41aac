package browser_test

import (
	"testing"

	"github.com/mxschmitt/playwright-go"
)

func TestUploadShowsItsPercentageAndItsRefusal(t *testing.T) {
	t.Parallel()
	b := visit(t, desktop, withRedis(t).serve()+"/import").logIn()
	held := make(chan playwright.Route, 1)
	must(t, b.Route("**/import", func(route playwright.Route) { held <- route }, 1))
	must(t, b.Locator("#file").SetInputFiles(playwright.InputFile{Name: "empty.csv", MimeType: "text/csv", Buffer: []byte{}}))
	b.sees("[data-uploading]", "Uploading empty.csv… 0%")
	must(t, (<-held).Continue())
	b.finds("#file-mistake", "empty")
	b.refused(400)
	b.load(b.chooseFile)
	b.sees("main h2 >> nth=0", "登录.csv")
}
