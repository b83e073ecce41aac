package browser_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mxschmitt/playwright-go"

	"rollcall/internal/receivertest"
	"rollcall/internal/redisproc/redistest"
)

// firstRun starts serve on an empty store, and creates its first admin.
func (p program) firstRun(device playwright.BrowserNewContextOptions, flags ...string) *tab {
	p.t.Helper()
	b := visit(p.t, device, p.startUntil(regexp.MustCompile(`http://\S+/setup\?\S+`), append([]string{"serve"}, flags...)...))
	must(p.t, b.Locator("#name").Fill("ann"))
	must(p.t, b.Locator("#password").Fill(adminPassword))
	b.follow("button.primary")
	return b
}

func TestFirstRunFromAChineseOrdersFileToAMorningReport(t *testing.T) {
	t.Parallel()
	robot, p := receivertest.New(t, "dingtalk"), withRedis(t)
	now := today(t, p.run("catalog", "--format", "json"))
	orders := fmt.Sprintf(`订单号,用户ID,下单时间,实付金额,平台
A1,1001,%[1]s 09:30,100.00,安卓
A2,1001,%[2]s 10:00,19.90,安卓
A3,1002,%[2]s 12:15,80.00,iOS
A4,1002,%[2]s 23:59,50.20,安卓
`, now.AddDate(0, 0, -2).Format("2006/1/2"), now.AddDate(0, 0, -1).Format("2006/1/2"))

	b := p.firstRun(speakingChinese(phone))
	b.fits()
	b.follow("text=上传文件")
	b.load(func() error {
		return b.Locator("#file").SetInputFiles(playwright.InputFile{Name: "导出.csv", MimeType: "text/csv", Buffer: []byte(orders)})
	})
	b.follow("button.primary")
	b.fits()
	b.load(func() error { return b.Locator("text=生成看板 >> nth=-1").Dblclick() })
	b.fits()
	b.follow("text=每天早上推送")
	b.follow("text=钉钉")
	b.fill("名称", "运营群")
	b.fill("Webhook 地址", robot.URL)
	b.fill("签名密钥", robot.Secret)
	b.follow("#save")
	b.follow("#send-now")
	b.follow("#subscribe")
	b.sees(".schedule-words", "每天 09:00")

	got := robot.Messages()
	if len(got) != 1 {
		t.Fatalf("the group has %d messages", len(got))
	}
	for _, want := range []string{"每日晨报", "下单的实付金额总和 **150.10**", "日环比 ▲ 50.1%", "÷ 下单的人数 **75.05**", "首次下单的人数 **1**", "安卓 **70.10**"} {
		if !strings.Contains(got[0].Text, want) {
			t.Errorf("the message lacks %q:\n%s", want, got[0].Text)
		}
	}
}

// signIns is an application's Redis in which 3 users signed in yesterday, one of them for the first time.
func signIns(t *testing.T, p program) string {
	source, now := redistest.Single(t), today(t, p.run("catalog", "--format", "json"))
	for back, users := range map[int][]int64{3: {10, 20}, 2: {10, 4000}, 1: {10, 20, 70}} {
		for _, user := range users {
			must(t, source.Client.SetBit(t.Context(), "sign:"+now.AddDate(0, 0, -back).Format("20060102"), user, 1).Err())
		}
	}
	return source.ReadOnlyURL(t)
}

func visitorSeesSignIns(t *testing.T, link string) {
	t.Helper()
	visitor := visit(t, phone, link)
	if got := visitor.numbers(".single-number .stat-value"); !slices.Equal(got, []int64{3, 1}) {
		t.Errorf("a visitor sees %v active and new users, want 3 and 1", got)
	}
}

func TestFirstRunFromRedisKeysToASharedReport(t *testing.T) {
	t.Parallel()
	p := withRedis(t)
	b := p.firstRun(desktop, "--source", signIns(t, p))
	b.follow("text=Scan for them")
	b.follow("button:text('clear proposal')")
	b.follow("text=Make the dashboard")
	b.follow("text=Make a public link")
	visitorSeesSignIns(t, b.text("#links pre"))
}

func TestFirstRunFromRedisKeysToASharedReportByCommands(t *testing.T) {
	t.Parallel()
	p := withRedis(t)
	p.env = append(p.env, "ROLLCALL_SOURCE="+signIns(t, p))
	site := p.start("serve")
	p.run("discover", "--accept")
	visitorSeesSignIns(t, address.FindString(string(p.run("starter", "--share", "--base-url", site))))
}
