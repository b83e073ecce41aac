package browser_test

import "testing"

func TestAReportIsSavedAndArrangedOnADashboard(t *testing.T) {
	t.Parallel()
	site := alone(t).start("demo")
	b := visit(t, desktop, site+"/trend")
	b.follow(".presets button >> nth=0")
	b.follow("button.primary")
	users := b.text(".stat-value")
	b.follow("#save-report")
	b.sees(".question-list code >> nth=0", "today-6d")
	b.fill("Title", "This week")
	b.choose("Schedule", "every week")
	b.choose("Day of the week", "Friday")
	b.follow("#save")
	b.sees(".stat-value", users)
	b.goTo("Reports")
	b.sees("li:has-text('This week') .badge", "Every Friday at 09:00")

	b = visit(t, noScript, site+"/dashboards")
	b.follow("text=New dashboard")
	b.fill("Title", "Mine")
	for _, title := range []string{"Reading habit", "Active users", "This week"} {
		b.choose("Report to add", title)
		b.follow("[name=add]")
	}
	must(t, b.control("Wide: This week").Check())
	b.follow("[aria-label='Remove: Active users']")
	b.follow("[aria-label='Earlier: This week']")
	b.follow("#save")
	b.follow("text=Make it the home page")

	b = visit(t, phone, site)
	b.sees("h1", "Mine")
	b.sees(".tile.wide:first-child .stat-value", users)
	b.sees(".tile:nth-child(2):last-child h2", "Reading habit")
	b.fits()
}
