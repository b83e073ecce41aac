package browser_test

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/dustin/go-humanize"
)

func TestDemoWithNoRedisInstalled(t *testing.T) {
	t.Parallel()
	site := alone(t).start("demo")
	for name, journey := range map[string]func(*testing.T, string){
		"overview":          readOverview,
		"chart by keyboard": useChartByKeyboard,
		"calendar":          pickFromCalendar,
		"retention":         readRetention,
		"audience":          buildAudience,
		"mistake":           mendMistake,
		"no JavaScript":     buildAudienceWithoutScripts,
		"undo and edit":     undoAndEdit,
		"memory":            readMemory,
		"slow question":     waitForAnswer,
		"theme":             switchTheme,
		"phone":             browseOnPhone,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			journey(t, site)
		})
	}
}

// count asks the API for a number, which must be above zero to prove anything.
func count(t *testing.T, site, query string) int64 {
	t.Helper()
	n := decode[struct{ Count int64 }](t, fetch(t, site+"/api/v1/count?q="+url.QueryEscape(query))).Count
	if n == 0 {
		t.Fatalf("nobody matches %s", query)
	}
	return n
}

func readOverview(t *testing.T, site string) {
	b := visit(t, desktop, site)
	b.sees(".banner strong", "This is a demo.")
	b.sees(".stat:first-child .stat-value", humanize.Comma(count(t, site, "signin[yesterday]")))
	b.finds(".under-way span:first-child a", humanize.Comma(count(t, site, "signin[today]")))

	b.pick("Event", "order")
	b.follow(".presets >> text=7 days")
	if days := b.numbers("#days tbody .number"); len(days) != 7 {
		t.Errorf("the table has %d days, want 7", len(days))
	}
	yesterday := count(t, site, "order[yesterday]")
	if file := b.download("a.csv"); !strings.Contains(file, ","+strconv.FormatInt(yesterday, 10)+",") {
		t.Errorf("the CSV lacks yesterday's %d:\n%s", yesterday, file)
	}

	const mark = "a.mark >> nth=-2"
	must(t, b.Locator(mark).Hover())
	b.sees(".tooltip :nth-child(2)", humanize.Comma(yesterday)+" users")
	b.follow(mark)
	b.sees("#answer .stat-value", humanize.Comma(yesterday))
}

func useChartByKeyboard(t *testing.T, site string) {
	b := visit(t, desktop, site)
	must(t, b.Locator("a.mark[tabindex='0']").Focus())
	must(t, b.Keyboard().Press("End"))
	b.sees(".tooltip :nth-child(3)", "Partial")
	must(t, b.Keyboard().Press("ArrowLeft"))
	b.load(func() error { return b.Keyboard().Press("Enter") })
	b.sees("#answer .stat-value", humanize.Comma(count(t, site, "signin[yesterday]")))
}

func pickFromCalendar(t *testing.T, site string) {
	b := visit(t, desktop, site+"/?from=2020-03-01&to=2020-03-09")
	must(t, b.control("From: open a calendar").Click())
	calendar := b.Locator("#from + [type=date]")
	must(t, expect.Locator(calendar).ToHaveValue("2020-03-01"))

	// The calendar is the browser's own window, which Playwright cannot click in.
	_, err := calendar.Evaluate(`input => { input.value = "2020-03-04"; input.dispatchEvent(new Event("change")) }`, nil)
	must(t, err)
	must(t, expect.Locator(b.control("From")).ToHaveValue("2020-03-04"))
}

func readRetention(t *testing.T, site string) {
	b := visit(t, desktop, site)
	b.goTo("Retention")
	b.sees(".heat tr:nth-last-child(3) [data-offset='1'] .count", humanize.Comma(count(t, site, "register[today-2d] and signin[yesterday]")))

	b.choose("Unit", "week")
	b.follow("button:text('Show')")
	b.sees("#offset-1", "Week 1")
	const cell = ".heat tr:nth-last-child(5) [data-offset='2']"
	returned := b.text(cell + " .count")
	b.follow(cell + " a")
	b.sees("#answer .stat-value", returned)
}

func buildAudience(t *testing.T, site string) {
	b := visit(t, desktop, site+"/audience")
	b.pick("Add a condition", "city")
	b.pick("Condition 2 value", "上海")
	b.pick("Add a condition", "order")
	b.pick("Condition 3 verb", "did not do")
	const query = "signin[last 7d] and city = 上海 and not order[last 7d]"
	b.sees("#q", query)
	b.sees("#answer .stat-value", humanize.Comma(count(t, site, query)))

	b.follow("[aria-label='Remove condition 1']")
	b.sees("#q", "city = 上海 and not order[last 7d]")
}

func buildAudienceWithoutScripts(t *testing.T, site string) {
	b := visit(t, noScript, site+"/audience")
	b.choose("Condition 1 period", "yesterday")
	b.choose("Add a condition", "order")
	b.follow("button:text('Count')")
	b.sees("#answer .stat-value", humanize.Comma(count(t, site, "signin[yesterday] and order[last 7d]")))
}

func mendMistake(t *testing.T, site string) {
	b := visit(t, desktop, site+"/audience")
	b.fill("Query", "order or sigin")
	b.follow("button:text('Run query')")
	b.sees(".mistake mark", "sigin")
	must(t, expect.Locator(b.Locator(".mistake")).ToBeInViewport())
	must(t, expect.Locator(b.control("Query")).ToBeFocused())
	b.refused(http.StatusBadRequest)

	b.fill("Query", "order or signin")
	b.follow("button:text('Run query')")
	b.sees("#answer .stat-value", humanize.Comma(count(t, site, "order or signin")))
}

func readMemory(t *testing.T, site string) {
	b := visit(t, desktop, site+"/memory")
	b.sees("[data-name=city] .badge", "dimension")
	b.fill("Key pattern", "*signin")
	b.follow("button:text('Filter')")
	b.sees("#groups .badge", "event")
}

// A page that is being left cannot be asked, so one script clicks and looks.
func waitForAnswer(t *testing.T, site string) {
	b := visit(t, desktop, site+"/retention")
	for _, selector := range []string{"button:text('Show')", ".presets >> text=7 days"} {
		b.load(func() error {
			shown, err := b.Locator(selector).Evaluate(`control => {
				const bar = () => getComputedStyle(document.body, "::before").animationName, before = bar();
				control.click();
				return before + ", then " + bar();
			}`, nil)
			if shown != "none, then working" {
				t.Errorf("the progress bar at a click on %s is %v", selector, shown)
			}
			return err
		})
	}
}

func switchTheme(t *testing.T, site string) {
	b := visit(t, desktop, site)
	must(t, b.Locator("[data-theme-toggle]").Click())
	b.goTo("Audience")
	must(t, expect.Locator(b.Locator("html")).ToHaveCSS("color-scheme", "dark"))
}

func browseOnPhone(t *testing.T, site string) {
	b := visit(t, phone, site)
	for _, title := range []string{"Retention", "Audience", "Memory", "Overview"} {
		must(t, b.Locator("button.menu").Click())
		b.goTo(title)
		b.fits()
	}
}
