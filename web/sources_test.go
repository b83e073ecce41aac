package web_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl/plain"

	"rollcall/internal/kafkatest"
	"rollcall/service/account"
	"rollcall/service/delivery"
	"rollcall/service/intake"
	"rollcall/web"
)

func (s *site) addFeed(t *testing.T, name, event string, topic *kafkatest.Topic) string {
	t.Helper()
	added, err := intake.New(s.service).AddFeed(t.Context(), "", intake.FeedSetup{Name: name, URL: topic.URL, FeedColumns: intake.FeedColumns{Event: event}})
	must(t, err)
	return added.ID
}

// furnishSources leaves a feed that has set a row aside, an alert on it, and fields that are not kept, all with a name.
func (s *site) furnishSources(t *testing.T, name, event string, channels []string) {
	t.Helper()
	topic := kafkatest.New(t, 1)
	topic.Put(0, name)
	must(t, intake.New(s.service).CatchUp(t.Context(), s.addFeed(t, name, event, topic)))
	alert, err := s.deliveries().CreateAlert(t.Context(), "", delivery.Rule{Title: name, Feed: name, Channels: channels[:1]})
	must(t, err)
	_, err = s.deliveries().CheckAlert(t.Context(), alert.ID)
	must(t, err)
	s.receive(t, fmt.Sprintf(`{"type":"track","userId":"1","event":%q,"properties":{%q:1,%q:""}},{"type":"identify","userId":"1","traits":{%[2]q:1}}`, event, name+"1", "$"+name))
}

// receive takes some messages of Segment's.
func (s *site) receive(t *testing.T, batch string) {
	t.Helper()
	messages, err := intake.SegmentMessages(`{"batch":[`+batch+`]}`, "")
	must(t, err)
	_, err = intake.New(s.service).Receive(t.Context(), intake.Sender{Token: account.Token{Name: "shop"}}, messages)
	must(t, err)
}

// sendGET submits a form that asks by its address, as it stands but for some changes.
func (s *team) sendGET(t *testing.T, who http.Header, page *httptest.ResponseRecorder, changes url.Values) (*httptest.ResponseRecorder, url.Values) {
	t.Helper()
	form := documentOf(t, page).Find("#feed-form")
	fields := sentBy(form)
	for _, control := range form.Find("select, textarea").EachIter() {
		fields.Add(control.AttrOr("name", ""), control.Find("[selected]").AttrOr("value", control.Filter("textarea").Text()))
	}
	maps.Copy(fields, changes)
	return s.expect(t, 200, who, "GET", form.AttrOr("action", "")+"?"+fields.Encode(), nil), fields
}

func TestAnAdminAddsAFeedAndNothingShowsItsCredentials(t *testing.T) {
	t.Parallel()
	const user, password = "gatekeeper", "open/sesame@1"
	s, log := newTeam(t, account.Admin), new(bytes.Buffer)
	s.Server = web.New(web.Config{Service: s.service, Accounts: s.accounts, Log: slog.New(slog.NewTextHandler(log, nil))})
	admin := s.login(t, account.Admin)
	topic := kafkatest.New(t, 1, kfake.EnableSASL(), kfake.Superuser("PLAIN", user, password))
	topic.ClientOptions = []kgo.Opt{kgo.SASL(plain.Auth{User: user, Pass: password}.AsMechanism())}
	topic.Put(0, `{"user_id":7,"time":"2037-12-09","cost[0]":1.5}`, `{"time":"2037-12-09","cost[0]":2,"user_id":8}`, `{"user_id":9,"time":"soon"}`)
	hidden := func(page *httptest.ResponseRecorder) *httptest.ResponseRecorder {
		t.Helper()
		if text := page.Body.String() + page.Header().Get("Location") + log.String(); strings.Contains(text, "sesame") || strings.Contains(text, user) {
			t.Fatalf("a credential is in %s", text)
		}
		return page
	}
	address := func(status int, page *httptest.ResponseRecorder, typed url.Values) *httptest.ResponseRecorder {
		t.Helper()
		if page = hidden(s.resend(t, status, admin, page, "#address-form", typed)); status == http.StatusSeeOther {
			page = hidden(s.follow(t, admin, page))
		}
		return page
	}

	page := s.expect(t, 200, admin, "GET", "/sources/feeds/new", nil)
	page = address(400, page, url.Values{"address": {"kafka://" + user + ":" + password + "@" + topic.Host + "/events"}})
	wantAll(t, page, shown{"#address-mistake": "malformed"})
	typed := url.Values{"address": {"kafka://" + user + "@" + topic.Host + "/events"}, "password": {"wrong sesame"}}
	hidden(s.expect(t, 401, nil, "POST", "/sources/feeds/address", url.Values{"form-key": {"a"}, "feed": {"x"}, "address": typed["address"], "password": {password}}))
	page = address(303, page, typed)
	wantAll(t, page, shown{"details[open] #address-mistake": "cannot read kafka://" + topic.Host, "#feed-rows": ""})
	page = address(303, page, url.Values{"password": {password}})
	wantAll(t, page, shown{"details[open].held-address": "", "#event-mistake": "what these users did", "#user-column": "Automatic: user_id"})

	page, fields := s.sendGET(t, admin, page, url.Values{"event": {"pay"}, "amount": {"cost[0]"}, "amount-name[cost%5B0%5D]": {"revenue"}})
	wantAll(t, hidden(page), shown{"#feed-rows td.read": "7 | 2037-12-09 | pay | revenue = 1.5 | 8 | 2037-12-09 | pay | revenue = 2", "#feed-rows .import-bad": "soon"})
	wantAll(t, hidden(s.expect(t, 400, admin, "POST", "/sources/feeds/new", fields)), shown{"#feed-mistake": "is empty", "#feed-rows": "revenue = 2"})
	fields.Set("feed", "orders")
	page = hidden(s.follow(t, admin, s.expect(t, 303, admin, "POST", "/sources/feeds/new", fields)))
	wantAll(t, page, shown{".done": "Added the feed orders.", "#feeds .state": "idle", "#aside": ""})
	wantAll(t, s.expect(t, 400, admin, "POST", "/sources/feeds/new", fields), shown{"#address-mistake": "enter it again"})

	feeds, err := intake.New(s.service).Feeds(t.Context())
	must(t, err)
	must(t, intake.New(s.service).CatchUp(t.Context(), feeds[0].ID))
	wantAll(t, s.expect(t, 200, admin, "GET", "/metric?m=sum(pay,revenue)&from=yesterday", nil), shown{".stat-value": "3.5"})
	page = hidden(s.expect(t, 200, admin, "GET", "/sources", nil))
	wantAll(t, page, shown{"#feeds p": "3 rows a minute | 2 rows taken · 1 row set aside", "#aside summary": "1 row from the feed orders", "#aside li": "offset 2"})
	scraped := hidden(s.expect(t, 200, admin, "GET", "/metrics", nil)).Body.String()
	for _, line := range []string{`feed_lag_seconds{feed="orders"} 0`, `feed_rows_total{feed="orders",outcome="taken"} 2`, `set_aside_rows{from="feed"} 1`} {
		if !strings.Contains(scraped, "\nrollcall_"+line+"\n") {
			t.Errorf("the metrics lack %s", line)
		}
	}
	wantAll(t, s.follow(t, admin, s.resend(t, 303, admin, page, "#aside form", nil)), shown{".done": "Cleared", "#aside": ""})

	page = s.expect(t, 200, admin, "GET", "/sources/feeds/"+feeds[0].ID+"/edit", nil)
	page = address(400, page, url.Values{"password": {"another sesame"}})
	wantAll(t, address(303, page, url.Values{"password": {password}}), shown{".done": "Saved orders."})
	hidden(s.expect(t, 200, admin, "GET", "/log", nil))
}

func TestAnAlertWatchesAFeed(t *testing.T) {
	t.Parallel()
	s, topic := newTeam(t, account.Editor), kafkatest.New(t, 1)
	pass := s.movableClock(t)
	in, editor, ctx := intake.New(s.service), s.login(t, account.Editor), t.Context()
	channel, slack := s.addChannel(t, "ops", delivery.Slack, "en")
	feed := s.addFeed(t, "orders", "order", topic)

	sources := s.expect(t, 200, editor, "GET", "/sources", nil)
	wantAll(t, sources, shown{"#feeds a": "Alert me", "#feeds form, #new-feed": ""})
	wantAll(t, s.expect(t, 200, editor, "GET", documentOf(t, sources).Find("#feeds a").AttrOr("href", ""), nil), shown{"#redis [selected]": "the feed orders"})
	form := url.Values{"redis": {"feed:orders"}, "lag": {"0"}, "channels": {channel}}
	wantAll(t, s.expect(t, 400, editor, "POST", "/alerts/new", form), shown{"#lag-mistake": "1 or more"})
	form.Set("lag", "5")
	path := s.expect(t, 303, editor, "POST", "/alerts/new", form).Header().Get("Location")
	wantAll(t, s.expect(t, 200, editor, "GET", path+"/edit", nil), shown{"#lag": "5", "#title": "The feed orders"})

	wantAfter := func(wait time.Duration, status, about string) {
		t.Helper()
		pass(wait)
		must(t, s.deliveries().CheckDue(ctx))
		must(t, s.deliveries().SendDue(ctx))
		wantAll(t, s.expect(t, 200, editor, "GET", path, nil), shown{"#standing .status": status, "#about": about})
	}
	wantAfter(0, "OK", "") // a server may be about to take it up
	wantAfter(2*time.Minute, "Firing", "No server is reading the feed. Its lag is 2 minutes.")
	pass(time.Minute)
	must(t, in.CatchUp(ctx, feed))
	wantAfter(0, "OK", "The feed is running. Its lag is 0 seconds.")

	must(t, topic.DeleteTopic(kafkatest.Name))
	if in.CatchUp(ctx, feed) == nil {
		t.Fatal("a feed has caught up with a topic that is gone")
	}
	wantAfter(time.Minute, "OK", "running")
	wantAfter(2*time.Minute, "Firing", "The feed is failing.")
	wantAll(t, s.expect(t, 200, editor, "GET", "/sources", nil), shown{"#feeds .failure": "Last error", "#feeds a": "Open the alert"})
	if text := slack.Await(t, 3)[2].Text; !strings.Contains(text, "Firing: The feed orders") || strings.Contains(text, "topic") {
		t.Errorf("the message is %q", text)
	}
	_, err := in.PauseFeed(ctx, feed, true)
	must(t, err)
	wantAfter(time.Minute, "No data", "The feed is paused.")
	_, err = in.RemoveFeed(ctx, feed)
	must(t, err)
	wantAfter(time.Minute, "No data", "The feed has been removed.")
	form.Set("title", "Orders")
	wantAll(t, s.expect(t, 400, editor, "POST", "/alerts/new", form), shown{".alert": `no feed named "orders"`})
}

func TestAFieldIsKeptByItsButton(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Editor, account.Viewer)
	editor, viewer := s.login(t, account.Editor), s.login(t, account.Viewer)
	wantAll(t, s.expect(t, 200, editor, "GET", "/data", nil), shown{"#fields": ""})
	send := func() {
		s.receive(t, `{"type":"track","userId":"1","event":"order","properties":{"revenue":19.9,"coupon":"a","$os":"ios"}},
			{"type":"identify","userId":"1","traits":{"plan":"pro","vip":true}}`)
	}
	send()
	wantAll(t, s.expect(t, 200, viewer, "GET", "/data", nil), shown{"#fields": ""})
	wantAll(t, s.expect(t, 200, viewer, "GET", "/data/name?name=order", nil), shown{"#fields": ""})
	page := s.expect(t, 200, editor, "GET", "/data", nil)
	wantPage(t, page, 200, shown{
		"#fields summary": "Traits of users plan, vip | order coupon, revenue and 1 more | 1 field that the SDK adds", "#fields [open]": "",
		"#fields [value=revenue], #fields [value=coupon]": "Keep as a property | Keep as an amount | Keep as a property",
	})

	const traits, order = "#fields form:has([value=plan])", "#fields form:has([value=coupon])"
	wantAll(t, s.resend(t, 400, editor, page, traits, url.Values{"keep-dimension": {"vip"}}), shown{".alert": "vip is a tag", "#fields [open]": "plan"})
	s.resend(t, 303, editor, page, traits, url.Values{"keep-dimension": {"plan"}})
	page = s.follow(t, editor, s.resend(t, 303, editor, page, order, url.Values{"keep-amount": {"revenue"}}))
	wantAll(t, page, shown{".done": "From now on, order keeps the amount revenue.", "#fields [open]": "coupon", "#fields [value=revenue], #fields [value=plan]": ""})
	page = s.expect(t, 200, editor, "GET", "/data/name?name=order", nil)
	page = s.follow(t, editor, s.resend(t, 303, editor, page, order, url.Values{"keep-property": {"$os"}}))
	wantPage(t, page, 200, shown{"#fields code": "coupon", "#kept .name": "Times | revenue amount | $os property"})

	send()
	wantAll(t, s.expect(t, 200, editor, "GET", "/metric?m=sum(order,revenue)&where=plan+%3D+pro", nil), shown{".stat-value": "19.9"})
	type listed struct{ Fields []intake.SeenField }
	if got := decode[listed](t, s.as(t, editor, "GET", "/api/v1/fields", nil), 200).Fields; len(got) != 2 || got[0].Name != "vip" || got[1].Name != "coupon" {
		t.Errorf("the API lists %+v", got)
	}
}
