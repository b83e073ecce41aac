package delivery_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/delivery"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/report"
)

// following saves the audience fans, an alert that fires, and a subscription to ids. Both name it in each of their texts.
func (o *office) following() (to hook, alert, subscription string) {
	o.t.Helper()
	o.must(o.service.SaveAudience(o.ctx, service.Audience{Name: "fans", Query: "signin"}))
	to = o.hook("crm", delivery.Webhook)
	a, err := o.CreateAlert(o.ctx, "ada", delivery.Rule{Title: "Fans", Metric: "users(fans)", Where: "fans or all", Below: "10", Channels: []string{to.id}})
	o.must(err)
	s, err := o.Subscribe(o.ctx, "ada", delivery.Plan{Audience: &delivery.Audience{Query: "fans", To: "yesterday", Where: "all and fans"}, Channels: []string{to.id}, Schedule: atNine})
	o.must(err)
	return to, a.ID, s.ID
}

// texts is what an alert and a subscription ask.
func (o *office) texts(alert, subscription string) string {
	o.t.Helper()
	a, err := o.Alert(o.ctx, alert)
	o.must(err)
	s, err := o.Subscription(o.ctx, subscription)
	o.must(err)
	return strings.Join([]string{a.Metric, a.Where, s.Audience.Query, s.Audience.Where}, "; ")
}

func TestAlertsAndSubscriptionsFollowAName(t *testing.T) {
	inOffices(t, map[string]func(*testing.T, *office){
		"they are among its dependents": func(t *testing.T, o *office) {
			to, alert, ids := o.following()
			direct, err := o.reports.Dependents(o.ctx, "fans")
			o.must(err)
			same(t, "the notes", strings.Join(message.Strings(direct.Notes()), " "), fmt.Sprintf(`This affects what depends on fans: 1 alert and 1 subscription. `+
				`The alert "Fans" (%s) depends on fans. The subscription to "fans" (%s) depends on fans.`, alert, ids))

			daily := o.subscribe(to)
			indirect, err := o.reports.Dependents(o.ctx, "signin")
			o.must(err)
			same(t, "the alerts", len(indirect.Alerts), 1)
			same(t, "the subscriptions", fmt.Sprint(indirect.Subscriptions), fmt.Sprint([]report.DependentSubscription{{ID: daily.ID, Title: "DAU"}, {ID: ids, Title: "fans"}}))
			other, err := o.reports.Dependents(o.ctx, "order")
			o.must(err)
			same(t, "nothing depends on another name", other.None(), true)
		},
		"renaming keeps the status and who is accountable": func(t *testing.T, o *office) {
			to, alert, ids := o.following()
			daily := o.subscribe(to)
			o.must(errorOf(o.CheckAlert(o.ctx, alert)))
			to.Await(t, 1)
			o.must(o.reports.RenameAudience(o.ctx, "bo", "fans", "old fans"))
			same(t, "the texts", o.texts(alert, ids), `users("old fans"); "old fans" or all; "old fans"; all and "old fans"`)
			s, err := o.Subscription(o.ctx, ids)
			o.must(err)
			same(t, "the subscription's revision", fmt.Sprint(s.Editor, s.Version), "ada2")
			s, err = o.Subscription(o.ctx, daily.ID)
			o.must(err)
			same(t, "the version of one without the name", s.Version, 1)
			a, err := o.Alert(o.ctx, alert)
			o.must(err)
			same(t, "the alert", fmt.Sprintf("%s %s %d", a.Status, a.Editor, a.Version), "firing bo 2")
			o.must(errorOf(o.CheckAlert(o.ctx, alert)))
			same(t, "the messages", len(to.Messages()), 1)
		},
		"a formula is renamed in a metric": func(t *testing.T, o *office) {
			o.must(o.service.SaveFormula(o.ctx, service.Formula{Name: "dau", Metric: "users(signin)"}))
			a, err := o.CreateAlert(o.ctx, "ada", delivery.Rule{Title: "DAU", Metric: "dau * 2", Below: "10", Channels: []string{o.hook("ops", delivery.Slack).id}})
			o.must(err)
			o.must(o.reports.RenameFormula(o.ctx, "bo", "dau", "d-a-u"))
			a, err = o.Alert(o.ctx, a.ID)
			o.must(err)
			same(t, "the metric", a.Metric, `"d-a-u" * 2`)
		},
		"a name that does not fit changes nothing": func(t *testing.T, o *office) {
			to, alert, ids := o.following()
			before, long := o.texts(alert, ids), "fans"+strings.Repeat(" or fans", 100)
			s, err := o.Subscribe(o.ctx, "ada", delivery.Plan{Audience: &delivery.Audience{Query: long}, Channels: []string{to.id}, Schedule: atNine})
			o.must(err)
			refused(t, o.reports.RenameAudience(o.ctx, "bo", "fans", strings.Repeat("x", 180)), fault.OverLimit, "to", `the subscription to "fans or`)
			o.must(o.Unsubscribe(o.ctx, s.ID))
			o.must(errorOf(o.CreateAlert(o.ctx, "ada", delivery.Rule{Title: "Long", Metric: "users(all)", Where: long, Below: "1", Channels: []string{to.id}})))
			refused(t, o.reports.RenameAudience(o.ctx, "bo", "fans", strings.Repeat("x", 180)), fault.OverLimit, "to", `the alert "Long"`)
			same(t, "the texts", o.texts(alert, ids), before)
			audiences, err := o.service.Audiences(o.ctx)
			o.must(err)
			same(t, "the audiences", len(audiences.Audiences), 1)
		},
	})
}

func TestARenamingThatIsStoppedAtAnyStepReachesThemWhenRepeated(t *testing.T) {
	t.Parallel()
	o := newOffice(t, redistest.Single(t))
	_, alert, ids := o.following()
	relay, config := o.redis.Relay(t), o.config()
	config.Redis = relay.URL
	svc, err := service.Open(o.ctx, config)
	o.must(err)
	t.Cleanup(func() { _ = svc.Close() })
	renamer := report.New(svc)
	delivery.New(svc, renamer, delivery.Config{})

	between := 0
	for step, from := int64(1), "fans"; ; step, from = step+1, from+"x" {
		ctx, stop := context.WithCancel(o.ctx)
		var scripts atomic.Int64
		relay.Before(func(command string) {
			if strings.HasPrefix(command, "eval") && scripts.Add(1) == step {
				stop()
			}
		})
		stopped := renamer.RenameAudience(ctx, "bo", from, from+"x") != nil
		relay.Before(nil)
		stop()
		if strings.Count(o.texts(alert, ids), from+"x") == 2 {
			between++
		}
		if stopped {
			if err := o.reports.RenameAudience(o.ctx, "bo", from, from+"x"); err != nil && fault.From(err).Code != fault.NotFound {
				t.Fatal(err)
			}
		}
		same(t, "the texts", o.texts(alert, ids), strings.ReplaceAll("users(@); @ or all; @; all and @", "@", from+"x"))
		if scripts.Load() < step {
			break
		}
	}
	same(t, "it was stopped between the two", between > 0, true)
}
