package browser_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"rollcall/internal/receivertest"
)

// importSignIns has so many users sign in on each day, the last of which is yesterday.
func (p program) importSignIns(users ...int) {
	_, name, _ := strings.Cut(p.env[1], "ROLLCALL_TIMEZONE=")
	zone, err := time.LoadLocation(name)
	must(p.t, err)
	noon := time.Now().In(zone)
	var file strings.Builder
	file.WriteString("user_id,date\n")
	for i, n := range users {
		for user := range n {
			fmt.Fprintf(&file, "%d,%s\n", user+1, noon.AddDate(0, 0, i-len(users)).Format(time.DateOnly))
		}
	}
	p.feed(file.String(), "import", "-", "--event", "signin")
}

// addSlack goes from a form without a channel to that of a new one, and back.
func (b *tab) addSlack() *receivertest.Receiver {
	b.t.Helper()
	slack := receivertest.New(b.t, "slack").Unlimited()
	b.follow("main a[href*='kind=slack']")
	b.fill("Name", "ops")
	b.fill("Webhook address", slack.URL)
	b.follow("main button.primary")
	return slack
}

func TestFromATrendToAnAlertThatFiresAndEnds(t *testing.T) {
	t.Parallel()
	p := withRedis(t)
	p.importSignIns(10, 10, 12, 10, 11, 10, 10, 10, 7, 12, 10, 4)
	site := p.serve()
	b := visit(t, desktop, site+"/trend?q=signin").logIn()
	b.follow("#alert-me")
	b.sees("#backtest .answer", "In the last 90 days it would have fired 2 times, for 2 days in all.")
	slack := b.addSlack()

	b.pick("Condition", "is below")
	b.fill("Threshold", "few")
	b.follow("#try")
	b.refused(http.StatusBadRequest)
	b.finds("#threshold-mistake", `"few" is not a decimal number`)
	b.load(func() error { _, err := b.GoBack(); return err })
	must(t, expect.Locator(b.control("Threshold")).ToHaveValue("20"))
	b.fill("Threshold", "5")
	b.fill("Title", "DAU")
	must(t, expect.Locator(b.Locator("#backtest .outdated")).ToBeVisible())
	b.follow("#try")
	b.sees("#backtest .answer", "In the last 90 days it would have fired 1 time, for 1 day.")
	b.inspect("alert-form")
	b.load(func() error { return b.Locator("#save").Dblclick() })
	b.sees(".heading .lead", "Fires when “users of signin” for a day is below 5.")

	b.follow("#check button")
	b.sees("#standing .status", "Firing")
	b.sees("#standing .stat-value", "4")
	if text := slack.Await(t, 1)[0].Text; !strings.Contains(text, "Firing: DAU") || !strings.Contains(text, b.URL()) {
		t.Errorf("the first message is %s", text)
	}
	b.follow("#mute")
	b.finds(".muted-until", "Muted until")
	b.goTo("Alerts")
	b.sees("#alerts .status", "Firing")
	b.inspect("alerts")
	b.follow("#alerts a")
	b.follow("#unmute")

	p.importSignIns(9)
	b.follow("#check button")
	b.sees("#standing .status", "OK")
	must(t, expect.Locator(b.Locator("#changes .status")).ToHaveText([]string{"OK", "Firing"}))
	b.inspect("alert")
	if got := slack.Await(t, 2); len(got) != 2 || !strings.Contains(got[1].Text, "Back to normal: DAU") {
		t.Errorf("the messages are %+v", got)
	}
}

func TestAlertsWithoutScripts(t *testing.T) {
	t.Parallel()
	p := withRedis(t)
	p.importSignIns(3, 2)
	site := p.serve()
	b := visit(t, noScript, site+"/memory").logIn()
	b.follow("#alert-me")
	b.finds("#blind", "no memory limit")
	b.addSlack()
	b.fill("Threshold", "85%")
	b.follow("#save")
	b.sees("h1", "Redis’s memory")
	b.sees(".heading .lead", "Fires when Redis uses more than 85% of its memory limit.")

	b.follow("#edit")
	must(t, expect.Locator(b.control("Threshold")).ToHaveValue("85"))
	b.choose("What to watch", "a metric")
	b.follow("#choose-watch")
	b.fill("Metric", "users(signin) / users(all)")
	b.choose("Condition", "is below")
	b.fill("Threshold", "70")
	b.follow("#save")
	b.finds(".heading .lead", "for a day is below 70%.")
	b.follow("#delete")
	b.follow("main button.danger")
	b.sees(".blank h2", "No alerts yet")
}
