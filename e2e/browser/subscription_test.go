package browser_test

import (
	"strings"
	"testing"

	"rollcall/internal/receivertest"
)

func TestJobSendADashboardToAGroupChatEveryMorning(t *testing.T) {
	t.Parallel()
	robot, site := receivertest.New(t, "dingtalk"), alone(t).start("demo")
	b := visit(t, desktop, site+"/dashboards")
	b.follow("#dashboards a >> nth=0")
	title := b.text("h1")
	b.follow("#send")
	b.follow(".channel-kinds >> text=DingTalk")
	b.fill("Name", "Operations")
	b.fill("Webhook address", robot.URL)
	b.fill("Signing secret", robot.Secret)

	// Back brings the draft of the form, and nothing of the address.
	b.follow("text=Choose another kind")
	b.load(func() error {
		_, err := b.GoBack()
		return err
	})
	must(t, expect.Locator(b.control("Name")).ToHaveValue("Operations"))
	if kept, err := b.Evaluate("JSON.stringify(sessionStorage)"); err != nil || strings.Contains(kept.(string), robot.Secret) || strings.Contains(kept.(string), robot.URL) {
		t.Errorf("the tab keeps %v (%v)", kept, err)
	}
	b.fill("Webhook address", robot.URL)
	b.fill("Signing secret", robot.Secret)
	b.follow("#save")

	b.sees("label:has(:checked) strong", "Operations")
	b.finds(".bubble", title)
	b.picture("subscription")
	b.load(func() error { return b.Locator("#send-now").Dblclick() })
	b.sees(".done", "Sent to Operations.")
	figure := b.text(".bubble p:has-text(': ') >> nth=0")
	// The dashboard takes two of this chat's messages, and the second click sends no more.
	if got := robot.Messages(); len(got) != 2 || !strings.Contains(got[0].Text, title+" (1/2)") || !strings.Contains(got[0].Text, figure[strings.LastIndex(figure, " ")+1:]) {
		t.Errorf("the group has %q, and the preview %q", got, figure)
	}
	b.follow("#subscribe")
	b.sees(".schedule-words", "Every day at 09:00")

	// Without scripts too, the preview follows the channels that are ticked.
	b = visit(t, noScript, site+"/channels/new?kind=email")
	b.fill("Name", "Beijing")
	b.fill("Recipients", "ann@example.test")
	b.choose("Language of its messages", "简体中文")
	b.follow("#save")
	b.goTo("Subscriptions")
	b.follow("#subscriptions >> text=Edit")
	chinese := expect.Locator(b.Locator(".bubble[lang=zh-CN]"))
	must(t, chinese.ToBeHidden())
	must(t, b.GetByLabel("Beijing").Check())
	must(t, chinese.ToBeVisible())
}

// addChannel adds a webhook that may be sent ids.
func (b *tab) addChannel(site, name string, receiver *receivertest.Receiver) {
	b.t.Helper()
	b.open(site + "/channels/new?kind=webhook&allow_ids=true")
	b.fill("Name", name)
	b.fill("Webhook address", receiver.URL)
	b.fill("Signing secret", receiver.Secret)
	b.follow("#save")
}
