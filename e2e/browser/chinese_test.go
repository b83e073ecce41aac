package browser_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mxschmitt/playwright-go"
)

func speakingChinese(device playwright.BrowserNewContextOptions) playwright.BrowserNewContextOptions {
	device.Locale = new("zh-CN")
	return device
}

func TestInChineseFromTheFirstRunToASharedReport(t *testing.T) {
	t.Parallel()
	b := visit(t, speakingChinese(desktop), withRedis(t).startUntil(regexp.MustCompile(`http://\S+/setup\?\S+`), "serve"))
	b.fill("账号", "小王")
	b.fill("密码", adminPassword)
	b.follow("button.primary")
	b.follow("a:text-is('上传文件')")
	b.load(b.chooseFile)
	b.pick("用户列", "手机号")
	b.follow("button.primary")
	b.follow("text=查看留存")
	b.sees("h1", "留存分析")

	b.fill("结束日期", "2024年4月2日")
	b.fill("开始日期", "")
	b.compose("开始日期", "siyue", "2024年4月1日")
	b.load(func() error { return b.control("开始日期").Press("Enter") })
	b.sees(".asked [data-term=dates] dd", "2024年4月1日至2日")
	b.finds(".answer", "次日留存率为 75.0%")
	b.follow("#save-report")
	b.fill("标题", "四月留存")
	b.follow("#save")
	b.follow("main a:text-is('分享')")
	must(t, b.Locator("[name=frozen][value=true]").Check())
	b.follow("button:text('创建链接')")

	colleague := visit(t, phone, b.text("#links pre"))
	colleague.finds(".answer", "75.0% came back on day 1")
	colleague.follow(".languages >> text=简体中文")
	colleague.finds(".answer", "次日留存率为 75.0%")
	colleague.fits()
	if got := colleague.numbers("[data-period='2024-04-01'] .count"); !slices.Equal(got[:3], []int64{3, 2, 1}) {
		t.Errorf("the first cohort is %v", got)
	}
	if csv := colleague.download("a.csv"); !strings.HasPrefix(csv, "\uFEFF同期群,") {
		t.Errorf("the CSV is %q", csv)
	}
	colleague.open(b.text("#links pre"))
	colleague.finds(".answer", "次日留存率")
}

func TestAPhoneShowsAllOfAChineseDate(t *testing.T) {
	t.Parallel()
	b := visit(t, speakingChinese(phone), alone(t).start("demo", "--users", "1000")+"/?from=2024年12月20日&to=2024年12月30日")
	b.fits()
	for _, label := range []string{"开始日期", "结束日期"} {
		hidden, err := b.control(label).Evaluate("input => input.scrollWidth - input.clientWidth", nil)
		if must(t, err); hidden != 0 {
			t.Errorf("%v px of %s are cut off", hidden, label)
		}
	}
}

// compose types through an input method, whose Enter must confirm the word and send no form.
func (b *tab) compose(label, spelling, word string) {
	b.t.Helper()
	devTools, err := b.Context().NewCDPSession(b.Page)
	must(b.t, err)
	must(b.t, b.control(label).Focus())
	_, err = b.Evaluate(`addEventListener("submit", window.hold = (event) => { event.preventDefault(); window.sent = true })`)
	must(b.t, err)
	send := func(method string, params map[string]any) {
		_, err := devTools.Send(method, params)
		must(b.t, err)
	}
	send("Input.imeSetComposition", map[string]any{"text": spelling, "selectionStart": len(spelling), "selectionEnd": len(spelling)})
	send("Input.insertText", map[string]any{"text": word})
	// As in Safari, the key comes after the composition has ended.
	send("Input.dispatchKeyEvent", map[string]any{"type": "keyDown", "key": "Enter", "code": "Enter", "text": "\r", "windowsVirtualKeyCode": 229})
	sent, err := b.Evaluate(`removeEventListener("submit", window.hold), Boolean(window.sent)`)
	if must(b.t, err); sent != false {
		b.t.Error("confirming a word sent the form")
	}
	must(b.t, expect.Locator(b.control(label)).ToHaveValue(word))
}

func TestJobReadTheChineseDemo(t *testing.T) {
	t.Parallel()
	p := alone(t)
	if *picturesDir != "" {
		p.env = append(p.env, "ROLLCALL_TIMEZONE=Asia/Shanghai")
	}
	link := p.start("demo", "--lang", "zh-CN")
	b := visit(t, desktop, link)
	b.sees("h1", "概览")
	short, exact, _ := strings.Cut(b.text(".stat:has-text('月活') .stat-value >> nth=0"), "万")
	if inWan, users := decode[float64](t, []byte(short)), b.numbers(".stat:has-text('月活') .exact >> nth=0")[0]; int64(inWan*100+0.5) != (users+50)/100 {
		t.Errorf("%s万 stands for %s", short, exact)
	}
	b.picture("overview.zh-CN")
	if *picturesDir != "" {
		b.goTo("留存分析")
		b.picture("retention.zh-CN")
	}
	if site, _, _ := strings.Cut(link, "/?"); *pagesDir != "" {
		b.crawl("demo", site)
	}
}
