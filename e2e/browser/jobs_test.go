package browser_test

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/mxschmitt/playwright-go"
	"github.com/xuri/excelize/v2"

	"rollcall/internal/redisproc/redistest"
)

// The jobs that operators come with. Each starts on the home page, and uses links and menus alone.

var picturesDir = flag.String("pictures", "", "write the pictures of the docs into this `directory`")

func TestJobFindWhereSignInsDroppedAndSendALink(t *testing.T) {
	t.Parallel()
	site := alone(t).start("demo")
	b := visit(t, desktop, site)
	b.picture("overview")
	b.goTo("Breakdown")
	b.follow(".presets >> text=Yesterday")
	b.pick("Divide by", "channel")
	b.pick("Compare with", "the previous period")
	before, after := count(t, site, "signin[today-2d] and channel = wechat"), count(t, site, "signin[yesterday] and channel = wechat")
	finding := fmt.Sprintf("The largest fall is in channel = wechat: %s fewer", humanize.Comma(before-after))
	b.finds(".answer", finding)
	b.picture("breakdown")

	b.saveReport("Why sign-ins fell")
	colleague := visit(t, phone, b.share())
	colleague.finds(".answer", finding)
	if got, want := colleague.numbers("#changes tbody tr:first-child td:not(.change, .tight)"), []int64{before, after}; !slices.Equal(got, want) {
		t.Errorf("the link's first row has %v, want %v", got, want)
	}
	colleague.fits()
}

func TestJobCompareTheRetentionOfTwoChannelsOnADashboard(t *testing.T) {
	t.Parallel()
	site := alone(t).start("demo")
	b := visit(t, desktop, site)
	b.goTo("Retention")
	b.picture("retention")
	b.follow(".presets >> text=Last month")
	b.fill("Periods", "7")
	b.choose("Split by", "channel")
	b.follow("button:text('Show')")
	b.saveReport("Day 7 by channel")
	b.putOnNewDashboard("Growth")
	b.sees("h1", "Growth")

	now := today(t, fetch(t, site+"/api/v1/catalog"))
	lastMonth := now.AddDate(0, 0, 1-now.Day()).AddDate(0, -1, 0)
	for _, channel := range []string{"referral", "ads"} {
		var cohorts, returns []string // a user registers once, so the cohorts do not overlap
		for day := lastMonth; day.Month() == lastMonth.Month() && day.AddDate(0, 0, 7).Before(now); day = day.AddDate(0, 0, 1) {
			cohort := fmt.Sprintf("register[%s]", day.Format(time.DateOnly))
			cohorts, returns = append(cohorts, cohort), append(returns, fmt.Sprintf("(%s and signin[%s])", cohort, day.AddDate(0, 0, 7).Format(time.DateOnly)))
		}
		inAny := func(terms []string) int64 {
			return count(t, site, fmt.Sprintf("channel = %s and (%s)", channel, strings.Join(terms, " or ")))
		}
		joined, returned := inAny(cohorts), inAny(returns)
		b.sees(".tile .groups tr:has-text('"+channel+"') td:last-child", fmt.Sprintf("%.1f%%", 100*float64(returned)/float64(joined)))
	}
}

func TestJobExportTheLoyalUsersWhoNeverOrdered(t *testing.T) {
	t.Parallel()
	p := withRedis(t)
	p.run("generate", "--users", "100000", "--days", "30")
	ids := func(query string) []string { return strings.Fields(string(p.run("members", query, "--format", "txt"))) }
	inARow := func(first, last int) string {
		var days []string
		for back := first; back <= last; back++ {
			days = append(days, fmt.Sprintf("signin[today-%dd]", back))
		}
		return strings.Join(days, " and ")
	}
	// Today is unfinished, so a streak that reached yesterday stands.
	want, unwanted := ids(fmt.Sprintf("city = 北京 and (%s or %s)", inARow(0, 6), inARow(1, 7))), ids("order[ever] or blocked")
	want = slices.DeleteFunc(want, func(id string) bool { return slices.Contains(unwanted, id) })
	p.run("tag", "add", "blocked", want[0])
	want = want[1:]

	b := visit(t, desktop, p.serve()).logIn()
	b.goTo("Audience")
	b.pick("Condition 1 test", "on at least")
	b.pick("Condition 1 unit", "days in a row")
	b.fill("Condition 1 n", "7")
	b.pick("Add a condition", "city")
	b.pick("Condition 2 value", "北京")
	b.pick("Add a condition", "order")
	b.pick("Condition 3 verb", "did not do")
	b.pick("Condition 3 period", "at any time")
	b.pick("Add a condition", "blocked")
	b.pick("Condition 4 verb", "lack the tag")
	b.picture("audience")
	b.follow("text=List or export them")
	got := strings.Fields(b.download(".downloads a[href*='format=txt']"))
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("the export has %d users, want these %d: %v", len(got), len(want), want)
	}
}

func TestJobGetMonthlyCohortsFromASpreadsheetOfOrders(t *testing.T) {
	t.Parallel()
	book := excelize.NewFile()
	on := func(month time.Month, day int) time.Time { return time.Date(2024, month, day, 10, 30, 0, 0, time.UTC) }
	for i, row := range [][]any{
		{"2024 年订单明细"}, {}, {"订单号", "会员ID", "下单时间", "金额"},
		{"A1", 1, on(1, 5), 99.5}, {"A2", 2, on(1, 9), 20}, {"A3", "007", on(1, 31), 8}, {"A4", 1, on(1, 31), 12},
		{"A5", 1, on(2, 1), 30}, {"A6", 7, on(2, 29), 45}, {"A7", "007", on(3, 3), 5}, {"A8", 1, on(3, 20), 16}, {"A9", 7, on(3, 31), 61},
		{"合计", nil, nil, 296.5},
	} {
		must(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	file, err := book.WriteToBuffer()
	must(t, err)

	b := visit(t, desktop, withRedis(t).serve()).logIn()
	b.goTo("Import")
	b.load(func() error {
		return b.Locator("#file").SetInputFiles(playwright.InputFile{Name: "订单.xlsx", MimeType: "application/octet-stream", Buffer: file.Bytes()})
	})
	b.fill("Event name", "order")
	b.follow("text=Update the preview")
	b.follow("button.primary")
	b.sees("#imported .answer", "Imported 9 rows for 4 users, 5 Jan – 31 Mar 2024. The sum of 金额 is 296.5.")
	b.follow("text=See retention")
	b.choose("Unit", "month")
	b.follow("button:text('Show')")
	for cohort, want := range map[string][]int64{"2024-01": {3, 1, 2}, "2024-02": {1, 1}, "2024-03": {0}} {
		if got := b.numbers("[data-period='" + cohort + "'] .count"); !slices.Equal(got, want) {
			t.Errorf("the cohort of %s is %v, want %v", cohort, got, want)
		}
	}
}

func TestJobFindWhyRedisIsNearlyFullAndMendIt(t *testing.T) {
	t.Parallel()
	source, p, ctx := redistest.Single(t), withRedis(t), t.Context()
	for day := 1; day <= 10; day++ {
		must(t, source.Client.Set(ctx, fmt.Sprintf("sign:2024-04-%02d", day), strings.Repeat("\x95", 50_000), 0).Err())
	}
	must(t, source.Client.SetBit(ctx, "sign:2024-04-10", 400_000_000, 1).Err()) // a phone number for an id
	used := source.Client.InfoMap(ctx, "memory").Item("Memory", "used_memory")
	bytes := decode[int64](t, []byte(used))
	must(t, source.Client.ConfigSet(ctx, "maxmemory", fmt.Sprint(bytes*1000/805)).Err())

	b := visit(t, desktop, p.serve("--source", source.ReadOnlyURL(t))).logIn()
	b.goTo("Memory")
	const use, finding = ".server:has-text('Used by the source') .stat:first-child p:has-text('of a limit') strong >> nth=0", ".findings > li:first-child "
	if share := decode[float64](t, []byte(strings.TrimSuffix(b.text(use), "%"))); share < 80 || share > 83 {
		t.Errorf("the source is %v%% full, want about 81%%", share)
	}
	b.sees(finding+".badge.partial", "sparse")
	b.sees(finding+"a code", "sign:2024-04-10")
	b.picture("memory")

	must(t, b.Locator(finding+".direct summary").Click())
	must(t, exec.CommandContext(ctx, "sh", "-c", b.text(finding+".direct pre")).Run())
	b.follow("text=Run again")
	if share := decode[float64](t, []byte(strings.TrimSuffix(b.text(use), "%"))); share > 15 {
		t.Errorf("after the advice the source is %v%% full", share)
	}
	if kept := source.Client.BitCount(ctx, "sign:2024-04-10", nil).Val(); kept != 200_000 {
		t.Errorf("the advice kept %d of the 200,000 real users", kept)
	}
}

func TestJobFindWhyAStreakWasLost(t *testing.T) {
	t.Parallel()
	p := withRedis(t)
	now, log := today(t, p.run("catalog", "--format", "json")), "user_id,date,event\n"
	for back := range 12 {
		event := "signin"
		if back == 2 {
			event = "read"
		}
		log += fmt.Sprintf("小王,%s,%s\n", now.AddDate(0, 0, -back).Format(time.DateOnly), event)
	}
	p.feed(log, "import", "-")

	b := visit(t, desktop, p.serve()).logIn()
	b.goTo("User")
	b.fill("User id", "小王")
	b.follow("button.primary")
	b.finds(".broken", "The last streak to end ran for 9 days")
	b.finds(".broken", "It broke on "+now.AddDate(0, 0, -2).Format("Mon 2 Jan 2006")+": that day has read for this user, but no signin.")
}

// today reads the store's day from its catalog.
func today(t *testing.T, catalog []byte) time.Time {
	t.Helper()
	day, err := time.Parse(time.DateOnly, decode[struct{ To string }](t, catalog).To)
	must(t, err)
	return day
}

func (b *tab) saveReport(title string) {
	b.t.Helper()
	b.follow("#save-report")
	b.fill("Title", title)
	b.follow("#save")
}

func (b *tab) putOnNewDashboard(title string) {
	b.t.Helper()
	b.follow("text=Add to a dashboard")
	b.follow("text=Start a new dashboard")
	b.fill("Title", title)
	b.follow("#save")
}

// share makes a link to the open report or dashboard.
func (b *tab) share() string {
	b.t.Helper()
	b.follow("main a:text-is('Share')")
	b.follow("button:text('Make a link')")
	return b.text("#links pre")
}

func (b *tab) picture(name string) {
	b.t.Helper()
	if *picturesDir != "" {
		b.photograph(filepath.Join(*picturesDir, name+".png"), false)
	}
}
