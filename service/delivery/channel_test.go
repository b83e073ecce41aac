package delivery_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"rollcall/internal/receivertest"
	"rollcall/service/delivery"
	"rollcall/service/fault"
)

var channelCases = map[string]func(*testing.T, *office){
	"each kind takes a test and a report, and shows no address": func(t *testing.T, o *office) {
		for _, kind := range []delivery.Kind{delivery.DingTalk, delivery.Feishu, delivery.WeCom, delivery.Slack, delivery.Webhook} {
			h := o.hook(string(kind), kind)
			o.must(o.TestChannel(o.ctx, h.id))
			o.must(o.Send(o.ctx, o.report, h.id))
			if got := h.Messages(); len(got) != 2 || !strings.Contains(got[1].Text, "DAU") || len(h.Rejected()) > 0 {
				t.Errorf("%s got %+v, and rejected %q", kind, got, h.Rejected())
			}
			channels, err := o.Channels(o.ctx)
			o.must(err)
			if shown, _ := json.Marshal(channels); strings.Contains(string(shown), "127.0.0.1") || h.Secret != "" && strings.Contains(string(shown), h.Secret) {
				t.Errorf("the list has an address: %s", shown)
			}
		}
		same(t, "recent messages", len(o.outbox().Recent), 10)
	},

	"an update keeps what is left blank": func(t *testing.T, o *office) {
		h := o.hook("ops", delivery.DingTalk)
		updated, err := o.UpdateChannel(o.ctx, "bo", h.id, 1, delivery.Setup{Name: " 运营群 ", Lang: "zh"})
		o.must(err)
		same(t, "the channel", updated.Name+updated.Lang+string(updated.Kind), "运营群zh-CNdingtalk")
		o.must(o.TestChannel(o.ctx, h.id))
		refused(t, errorOf(o.UpdateChannel(o.ctx, "cy", h.id, 1, delivery.Setup{Name: "x"})), fault.Conflict, "version", "bo saved this")
		refused(t, errorOf(o.UpdateChannel(o.ctx, "cy", h.id, 2, delivery.Setup{Name: "x", Kind: delivery.Slack})), fault.InvalidInput, "kind", "keeps its kind")
		refused(t, errorOf(o.UpdateChannel(o.ctx, "cy", h.id, 2, delivery.Setup{Name: "x", AllowIDs: true})), fault.InvalidInput, "allow_ids", "only a webhook")
		refused(t, errorOf(o.UpdateChannel(o.ctx, "cy", h.id, 2, delivery.Setup{Name: "x", Lang: "fr"})), fault.InvalidInput, "lang", "fr")
		refused(t, errorOf(o.AddChannel(o.ctx, "cy", delivery.Setup{Name: "运营群", Kind: delivery.Slack, URL: h.URL})), fault.Conflict, "name", "already")
	},

	"a secret is made only for a webhook that has none": func(t *testing.T, o *office) {
		r := receivertest.New(t, "webhook")
		made, err := o.AddChannel(o.ctx, "ada", delivery.Setup{Name: "a", Kind: "Webhook", URL: r.URL})
		o.must(err)
		given, err := o.AddChannel(o.ctx, "ada", delivery.Setup{Name: "b", Kind: "webhook", URL: r.URL, Secret: r.Secret})
		if o.must(err); !strings.HasPrefix(made.Secret, "whsec_") || given.Secret != "" {
			t.Errorf("the answers have the secrets %q and %q", made.Secret, given.Secret)
		}
	},

	"what is sent at once fails with its reason, and is not tried again": func(t *testing.T, o *office) {
		h := o.hook("ops", delivery.Webhook)
		h.Next(receivertest.Answer{Status: http.StatusBadGateway}, receivertest.Answer{Drop: true})
		refused(t, o.Send(o.ctx, o.report, h.id), fault.Undelivered, "", "502")
		refused(t, o.TestChannel(o.ctx, h.id), fault.Undelivered, "", "may not have arrived")
		o.deliver(time.Hour)
		same(t, "requests", h.Requests(), 2)
		same(t, "its status", o.outbox().Recent[1].Status, delivery.Failed)
		refused(t, o.Send(o.ctx, o.report, "gone"), fault.InvalidInput, "channel", "no channel")
	},

	"links begin with the base URL, the admin's or the local one": func(t *testing.T, o *office) {
		r := receivertest.New(t, "webhook")
		plain := o.hook("plain", delivery.Webhook)
		sited, err := o.AddChannel(o.ctx, "ada", delivery.Setup{Name: "sited", Kind: delivery.Webhook, URL: r.URL, Secret: r.Secret, Site: "http://admin.test"})
		o.must(err)
		for _, c := range []struct{ base, local, channel, want string }{
			{"https://base.test/rc", "http://local.test", sited.ID, "https://base.test/rc"},
			{"", "http://local.test", sited.ID, "http://admin.test"},
			{"", "https://local.test", sited.ID, "https://admin.test"},
			{"", "http://local.test", plain.id, "http://local.test"},
		} {
			previews, err := o.server(delivery.Config{BaseURL: c.base, LocalURL: c.local}).Preview(o.ctx, o.report, []string{c.channel})
			if o.must(err); !strings.Contains(previews[0].Text, c.want+"/reports/"+o.report.ID) {
				t.Errorf("the message lacks a link to %s:\n%s", c.want, previews[0].Text)
			}
		}
		same(t, "requests for a preview", r.Requests()+plain.Requests(), 0)
	},

	"deleting one drops its messages, and a subscription goes on without it": func(t *testing.T, o *office) {
		failing, waiting, kept := o.hook("a", delivery.Webhook), o.hook("b", delivery.Webhook), o.hook("c", delivery.Webhook)
		failing.Always(receivertest.Answer{Status: http.StatusGone})
		waiting.Always(receivertest.Answer{Status: http.StatusServiceUnavailable})
		s := o.subscribe(failing, waiting, kept)
		o.deliver(time.Hour)
		o.must(errorOf(o.SendAudience(o.ctx, "ada", delivery.Audience{Query: "all"}, waiting.id, approved)))
		o.must(o.DeleteChannel(o.ctx, failing.id))
		o.must(o.DeleteChannel(o.ctx, waiting.id))
		o.expectNoContent()
		o.deliver(24 * time.Hour)
		same(t, "requests", [3]int{failing.Requests(), waiting.Requests(), kept.Requests()}, [3]int{1, 1, 2})
		o.must(o.DeleteChannel(o.ctx, kept.id))
		o.deliver(24 * time.Hour)
		s, err := o.Subscription(o.ctx, s.ID)
		if o.must(err); len(s.Channels) > 0 || !strings.Contains(s.Failure, "channels have been deleted") {
			t.Errorf("the subscription is %+v", s)
		}
	},

	"the first raises a store of format 1": func(t *testing.T, o *office) {
		for _, key := range []string{"meta", "meta-copy"} {
			o.must(o.redis.Client.HSet(o.ctx, o.prefix+":{catalog}:"+key, "format", 1).Err())
		}
		o.deliver(time.Hour)
		o.must(o.Tidy(o.ctx))
		same(t, "the format after upkeep", o.redis.Client.HGet(o.ctx, o.prefix+":{catalog}:meta", "format").Val(), "1")
		o.hook("ops", delivery.Slack)
		same(t, "the format", o.redis.Client.HGet(o.ctx, o.prefix+":{catalog}:meta", "format").Val(), "2")
	},
}
