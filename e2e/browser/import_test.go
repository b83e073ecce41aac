package browser_test

import (
	"slices"
	"testing"

	"github.com/mxschmitt/playwright-go"
)

// The reader takes 会员号 for the user, but here that is a card which a family shares.
const familyLog = `会员号,手机号,日期,事件,城市
9,13800000001,2024年4月1日,登录,北京
9,13800000002,2024年4月1日,登录,北京
8,13800000003,2024年4月1日,登录,上海
9,13800000001,2024年4月2日,登录,北京
8,13800000003,2024年4月2日,登录,上海
8,13800000004,2024年4月2日,登录,上海
9,13800000002,2024年4月3日,登录,北京
8,13800000004,2024年4月3日,登录,上海
`

func (b *tab) chooseFile() error {
	return b.Locator("#file").SetInputFiles(playwright.InputFile{Name: "登录.csv", MimeType: "text/csv", Buffer: []byte(familyLog)})
}

func (b *tab) importsFamilyLog() {
	b.t.Helper()
	b.sees("#sample tbody tr:first-child .read >> nth=0", "13800000001")
	b.sees("#sample tbody tr:first-child .read >> nth=1", "2024-04-01")
	b.fits()
	b.follow("button.primary")
	b.sees("#imported .answer", "Imported 8 rows for 4 users, 1 – 3 Apr 2024.")
	b.fits()
	b.follow("text=See retention")
	for cohort, want := range map[string][]int64{"2024-04-01": {3, 2, 1}, "2024-04-02": {1, 1}} {
		if got := b.numbers("[data-period='" + cohort + "'] .count"); !slices.Equal(got, want) {
			b.t.Errorf("the cohort of %s is %v, want %v", cohort, got, want)
		}
	}
}

func TestUploadReachesItsRetentionTable(t *testing.T) {
	t.Parallel()
	b := visit(t, phone, withRedis(t).serve()).logIn()
	b.follow("text=Upload it here")
	b.fits()
	b.load(b.chooseFile)
	b.sees("#user-column option:checked", "Automatic: 会员号")
	b.pick("User column", "手机号")
	b.follow(".tick:has-text('城市') input")
	b.sees("#sample th:has-text('城市') .badge", "dimension")
	b.importsFamilyLog()
}

func TestUploadWithoutJavaScript(t *testing.T) {
	t.Parallel()
	b := visit(t, noScript, withRedis(t).serve()).logIn()
	b.goTo("Import")
	must(t, b.chooseFile())
	b.follow("button.primary")
	b.choose("User column", "手机号")
	b.choose("Import as", "One event")
	b.fill("Event name", "每日 登录")
	b.follow("text=Update the preview")
	b.importsFamilyLog()
}

func TestUploadByDropping(t *testing.T) {
	t.Parallel()
	b := visit(t, desktop, withRedis(t).serve()+"/import").logIn()
	b.load(func() error {
		_, err := b.Evaluate(`text => {
			const dataTransfer = new DataTransfer();
			dataTransfer.items.add(new File([text], "dropped.csv"));
			dispatchEvent(new DragEvent("drop", { dataTransfer }));
		}`, familyLog)
		return err
	})
	b.sees("main h2 >> nth=0", "dropped.csv")
	b.follow("text=Discard")
	b.sees(".alert.done", "Removed the upload.")
}
