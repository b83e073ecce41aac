package browser_test

import (
	"net/url"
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

func (b *tab) uploadsOrders(site, rows string) {
	b.t.Helper()
	b.open(site + "/import")
	b.load(func() error {
		return b.Locator("#file").SetInputFiles(playwright.InputFile{Name: "orders.csv", MimeType: "text/csv", Buffer: []byte("用户ID;日期;事件;实付;平台;x\n" + rows)})
	})
}

func TestUploadKeepsAmountsAndAddsToThem(t *testing.T) {
	t.Parallel()
	site := withRedis(t).serve()
	b := visit(t, phone, site).logIn()
	b.uploadsOrders(site, "1;2024-04-01;order;1.200,50;ios;7\n1;2024-04-01;order;(0,50);web;8\n")
	b.sees("#sample tbody tr:first-child .read.number", "1200.5")
	b.pick("Amounts", "x")
	b.sees("#sample thead .read.number >> nth=1", "x as read")
	b.follow("#amount-columns .tick:has-text('x') input")
	b.fits()
	b.follow("button.primary")
	b.sees("#imported .answer", "Imported 2 rows for 1 user, 1 Apr 2024. The sum of 实付 is 1,200.")

	b.uploadsOrders(site, "1;2024-04-01;order;34;ios;9\n")
	b.finds("#add-mistake", "would change totals")
	b.fits()
	b.follow("#stored [value=add]")
	b.load(func() error { return b.Locator("button.primary").Dblclick() })
	b.finds("#imported .answer", "The sum of 实付 is 34.")
	b.open(site + "/audience?q=" + url.QueryEscape("sum(order[2024-04], 实付) = 1234"))
	b.sees("#share", "100% of all 1 user")
}
