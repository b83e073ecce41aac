package browser_test

import "testing"

func TestANoteIsAddedFromAChartAndSharedOnlyIfAsked(t *testing.T) {
	t.Parallel()
	b := visit(t, desktop, alone(t).start("demo", "--users", "1000", "--days", "10")+"/trend?q=signin&from=today-6d&to=today-2d")
	chart := b.URL()
	b.follow("text=Add a note")
	b.fill("What happened", "<b>Sale</b>")
	b.fill("Day", "today-3d")
	b.load(func() error { return b.Locator("button:text('Add the note')").Dblclick() })
	if b.URL() != chart {
		t.Errorf("adding leads to %s, want %s", b.URL(), chart)
	}
	b.sees(".annotations bdi", "<b>Sale</b>")
	must(t, b.Locator(".note-flag").Hover())
	b.finds(".tooltip", "<b>Sale</b>")

	b.saveReport("Daily")
	b.follow("main a:text-is('Share')")
	b.follow("button:text('Make a link')")
	without := b.text("#links pre")
	must(t, b.Locator("[name=annotations]").Check())
	b.follow("button:text('Make a link')")

	visitor := visit(t, phone, b.text("#links li:has(.badge:text('shows notes')) pre"))
	visitor.sees(".annotations bdi", "<b>Sale</b>")
	visitor.fits()
	visitor.open(without)
	visitor.sees("h1", "Daily")
	must(t, expect.Locator(visitor.Locator("body")).Not().ToContainText("Sale"))
}
