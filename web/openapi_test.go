package web_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"rollcall/handlers/api"
	"rollcall/internal/kafkatest"
	"rollcall/internal/receivertest"
	"rollcall/service"
	"rollcall/service/delivery"
	"rollcall/service/report"
)

type specimen struct{ line, body string }

// specimens are good requests, in an order that works. Every route needs one, and an analysis has its sample.
// :id stands for the id that was last made in the collection before it, :channel and :report for the last of those,
// and :url and :secret for the address of a webhook.
var specimens = append([]specimen{
	{"POST /events", `{"event":"signin","user":"张三","time":"2037-12-09"}`},
	{"POST /events/batch", `{"events":[{"event":"signin","user":7},{"event":"signin","user":"7"}]}`},
	{"POST /events/batch", `{"events":[]}`},
	{"POST /events", `{"event":"paid","user":7,"amounts":{"price":19.90,"tax":"1.5","tip":null},"properties":{"os":"ios","build":5.10,"beta":true,"ad":null}}`},
	{"POST /events/batch", `{"events":[{"event":"paid","user":7,"amounts":{"price":-5},"properties":null}]}`},
	{"POST /configure", `{"name":"paid","times":true,"amounts":["fee"],"properties":["store"]}`},
	{"GET /inventory?name=paid", ""},
	{"DELETE /events?event=signin&user=7", ""},
	{"POST /tags", `{"tag":"coupon","add":[1],"keep":"7d"}`},
	{"POST /users", `{"users":[{"user":7,"dimensions":{"city":null,"plan":"free"}}]}`},
	{"POST /aliases", `{"anonymous":"a1","user":7}`},
	{"DELETE /user?id=张三", ""},
	{"GET /contains?q=vip&user=1", ""},
	{"GET /calendar?event=signin&user=1", ""},
	{"GET /calendar?event=unwritten&user=1", ""},
	{"GET /first-free?q=vip", ""},
	{"GET /audiences", ""},
	{"POST /audiences", `{"name":"loyal","query":"vip and signin"}`},
	{"GET /audiences", ""},
	{"GET /catalog", ""},
	{"POST /audiences/rename", `{"name":"loyal","to":"true"}`},
	{"POST /audiences/rename", `{"name":"true","to":"loyal"}`},
	{"GET /dependents?name=vip", ""},
	{"POST /formulas", `{"name":"share","metric":"users(loyal) / users(all)"}`},
	{"GET /formulas", ""},
	{"POST /formulas/rename", `{"name":"share","to":"loyalty"}`},
	{"DELETE /formulas?name=loyalty", ""},
	{"DELETE /audiences?name=loyal", ""},
	{"GET /discover", ""},
	{"POST /discover", `{"no_archive":true}`},
	{"POST /attachments", `{"name":"dau","pattern":"dau:<yyyyMMdd>"}`},
	{"POST /attachments/archive", `{"name":"dau"}`},
	{"POST /attachments/refresh", ""},
	{"GET /attachments", ""},
	{"DELETE /attachments?name=dau", ""},
	{"POST /reports", `{"title":"VIPs","analysis":"count","params":"q=vip"}`},
	{"PUT /reports/:id", `{"version":1,"title":"VIPs","analysis":"count","params":"q=vip","schedule":{"every":"day","at":"09:00"}}`},
	{"GET /reports?q=vip", ""},
	{"GET /reports/:id", ""},
	{"GET /reports/:id?format=csv", ""},
	{"GET /reports/:id/runs/:scheduled", ""},
	{"GET /reports/:id/runs", ""},
	{"POST /dashboards", `{"title":"Board","tiles":[]}`},
	{"POST /reports/:id/links", `{"frozen":false,"expires":"30d"}`},
	{"POST /dashboards/:id/links", `{"frozen":true,"password":"open sesame"}`},
	{"GET /links", ""},
	{"DELETE /links/:id", ""},
	{"POST /channels", `{"name":"leads","kind":"email","to":["ann@example.com"]}`},
	{"POST /channels", `{"name":"crm","kind":"webhook","url":":url","lang":"zh-CN"}`},
	{"PUT /channels/:id", `{"version":1,"name":"crm","secret":":secret","allow_ids":true}`},
	{"GET /channels", ""},
	{"GET /channels/:id", ""},
	{"POST /channels/:id/test", ""},
	{"GET /reports/:id/preview?channels=:channel", ""},
	{"GET /dashboards/:id/preview?channels=:channel", ""},
	{"POST /reports/:id/send", `{"channel":":channel"}`},
	{"POST /dashboards/:id/send", `{"channel":":channel"}`},
	{"POST /subscriptions", `{"report":":report","channels":[":channel"],"schedule":{"every":"day","at":"09:00"}}`},
	{"GET /dependents?name=vip", ""},
	{"PUT /subscriptions/:id", `{"version":1,"audience":{"q":"vip"},"channels":[":channel"],"schedule":{"every":"week","on":5,"at":"09:00"},"paused":true}`},
	{"GET /subscriptions", ""},
	{"GET /subscriptions/:id", ""},
	{"DELETE /subscriptions/:id", ""},
	{"POST /audiences/send", `{"q":"signin","from":"2037-12-07","to":"yesterday","where":"vip","channel":":channel"}`},
	{"POST /outbox/:id/resend", ""},
	{"POST /campaigns", `{"name":"spring","q":"all","holdout":"20%","keep":"90d"}`},
	{"GET /outbox", ""},
	{"DELETE /outbox/:id", ""},
	{"POST /alerts/backtest", `{"metric":"users(signin)","drop":"20%"}`},
	{"POST /alerts", `{"title":"Memory","redis":"memory","channels":[":channel"]}`},
	{"POST /alerts", `{"title":"DAU","metric":"users(signin)","drop":0.2,"channels":[":channel"]}`},
	{"PUT /alerts/:id", `{"version":1,"title":"DAU","metric":"users(signin)","unit":"day","below":1000,"wait":60,"channels":[":channel"]}`},
	{"POST /alerts/:id/mute", `{"for":"12h"}`},
	{"POST /alerts/:id/mute", `{"until":"2037-12-11T09:00:00+08:00"}`},
	{"POST /alerts/:id/check", ""},
	{"GET /alerts", ""},
	{"GET /alerts/:id", ""},
	{"GET /alerts/:id/history", ""},
	{"GET /alerts/:id/backtest", ""},
	{"POST /alerts/:id/unmute", ""},
	{"DELETE /alerts/:id", ""},
	{"DELETE /channels/:id", ""},
	{"POST /annotations", `{"day":"2037-12-01","last_day":"2037-12-03","text":"5.1 released"}`},
	{"PUT /annotations/:id", `{"version":1,"day":"2037-12-01","text":"5.2 released"}`},
	{"GET /annotations?from=2037-12", ""},
	{"GET /annotations/:id", ""},
	{"DELETE /annotations/:id", ""},
	{"PUT /dashboards/:id", `{"version":1,"title":"Team"}`},
	{"GET /dashboards", ""},
	{"GET /dashboards/:id", ""},
	{"DELETE /dashboards/:id", ""},
	{"DELETE /reports/:id", ""},
	{"GET /openapi.json", ""},
	{"GET /count?q=signin", ""},
	{"GET /count?q=signin&from=2038-01&to=2038-01", ""},
	{"GET /count?q=signin&format=csv", ""},
	{"GET /narrowing?q=signin+and+vip", ""},
	{"GET /overlap?q=signin&q=vip", ""},
	{"GET /trend?q=signin&by=city&to=2037-12-12", ""},
	{"GET /trend?q=signin&measure=dau/wau&compare=previous", ""},
	{"GET /retention?start=register&return=signin", ""},
	{"GET /retention?start=register&return=signin&by=city&brackets=1,2-7", ""},
	{"GET /breakdown?q=all&by=city", ""},
	{"GET /breakdown?q=signin&by=city&from=2037-01-01&to=2037-01-01", ""},
	{"GET /metric?m=users(signin)/0&from=2037-12-09", ""},
	{"GET /trend?metric=sum(order,revenue)/users(signin)&compare=previous&to=2037-12-12", ""},
	{"GET /breakdown?metric=sum(order,revenue)&by=city&from=2037-12-09&compare=previous", ""},
	{"GET /retention?start=register&metric=sum(order,revenue)", ""},
	{"GET /distribution?m=times(order)&from=2038-01&to=2038-01", ""},
	{"GET /user?id=1", ""},
	{"GET /funnel?step=register&step=signin", ""},
	{"GET /lifecycle?q=signin&to=2037-12-12", ""},
	{"GET /streaks?q=signin&to=2037-01-01", ""},
	{"GET /members?q=all&limit=2", ""},
	{"GET /members?q=vip+and+not+vip", ""},
	{"GET /members?q=vip&format=txt", ""},
	{"GET /members?q=vip&format=roaring", ""},
	{"GET /user?id=7", ""},
	{"GET /calculator?users=1000&range=2^64", ""},
	{"GET /memory?match=nothing", ""},
	{"GET /inventory?match=nothing", ""},
	{"POST /feeds/preview", `{"url":":topic","amounts":["revenue"]}`},
	{"POST /feeds", `{"name":"app","url":":topic"}`},
	{"GET /feeds", ""},
	{"GET /feeds/:id", ""},
	{"PUT /feeds/:id", `{"version":1,"times":true}`},
	{"POST /feeds/:id/pause", ""},
	{"POST /feeds/:id/resume", ""},
	{"GET /fields", ""},
	{"GET /set-aside", ""},
	{"DELETE /set-aside?kind=feed&name=app", ""},
	{"DELETE /feeds/:id", ""},
}, sampleSpecimens()...)

func sampleSpecimens() (samples []specimen) {
	for _, analysis := range service.Analyses() {
		samples = append(samples, specimen{line: "GET /" + analysis.Name + "?" + sampleParams(analysis).Encode()})
	}
	return samples
}

// contract is the document that a server publishes.
type contract struct {
	*openapi3.T
	// made has the newest id of each collection, such as reports.
	made    map[string]string
	webhook *receivertest.Receiver
	topic   *kafkatest.Topic
}

func (s *site) contract(t *testing.T) contract {
	t.Helper()
	document, err := openapi3.NewLoader().LoadFromData(s.get(t, "/api/v1/openapi.json").Body.Bytes())
	must(t, err)
	must(t, document.Validate(t.Context()))
	topic := kafkatest.New(t, 1)
	topic.Put(0, `{"user_id":7,"event":"bought","revenue":5}`, "{")
	return contract{document, map[string]string{}, receivertest.New(t, "webhook"), topic}
}

// refuseAudience makes a failed message of the audience that was last sent.
func (c contract) refuseAudience(t *testing.T, s *site) {
	c.webhook.Next(receivertest.Answer{Status: http.StatusBadRequest})
	must(t, delivery.New(s.service, report.New(s.service), delivery.Config{}).SendDue(t.Context()))
	c.made["outbox"] = c.made["send"]
}

// check holds a real answer against the document, and the request too if it was taken.
func (c contract) check(t *testing.T, s *site, line, body string) (status int) {
	route := strings.TrimPrefix(apiRequest(t, line, body).URL.Path, "/api/v1")
	parts := strings.Split(route, "/")
	id := cmp.Or(c.made[parts[1]], "none")
	fill := strings.NewReplacer(":id", id, ":scheduled", firstRun, ":channel", cmp.Or(c.made["channels"], "none"),
		":report", cmp.Or(c.made["reports"], "none"), ":url", c.webhook.URL, ":topic", c.topic.URL, ":secret", c.webhook.Secret).Replace
	line, body = fill(line), fill(body)
	answer, r := s.call(t, line, body), apiRequest(t, line, body)
	var created struct{ ID string }
	if r.Method == http.MethodPost && json.Unmarshal(answer.Body.Bytes(), &created) == nil && created.ID != "" {
		c.made[parts[len(parts)-1]] = created.ID
	}
	path := c.Paths.Value(strings.NewReplacer(":id", "{id}", ":scheduled", "{scheduled}").Replace(route))
	options := &openapi3filter.Options{IncludeResponseStatus: true, AuthenticationFunc: openapi3filter.NoopAuthenticationFunc}
	input := &openapi3filter.RequestValidationInput{
		Request: r, Options: options, PathParams: map[string]string{"id": id, "scheduled": firstRun},
		Route: &routers.Route{Spec: c.T, PathItem: path, Operation: path.GetOperation(r.Method)},
	}
	if answer.Code < http.StatusBadRequest {
		if err := openapi3filter.ValidateRequest(t.Context(), input); err != nil {
			t.Errorf("%s: %.400v", line, err)
		}
	}
	if err := openapi3filter.ValidateResponse(t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: answer.Code, Header: answer.Header(), Options: options,
		Body: io.NopCloser(bytes.NewReader(answer.Body.Bytes())),
	}); err != nil {
		t.Errorf("%s: %.400v", line, err)
	}
	return answer.Code
}

func TestEveryRouteAnswersAsTheDocumentSays(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.recordOrders(t)
	s.setBit(t, "dau:20371209", 1)
	document, tried := s.contract(t), map[string]bool{}
	for _, c := range specimens {
		route, _, _ := strings.Cut(c.line, "?")
		tried[route] = true
		if strings.HasSuffix(route, ":scheduled") {
			s.runTomorrow(t)
		} else if strings.HasSuffix(route, "/resend") {
			document.refuseAudience(t, s)
		}
		if status := document.check(t, s, c.line, c.body); status != http.StatusOK && status != http.StatusNoContent {
			t.Errorf("%s: status %d", c.line, status)
		}
		if status := document.check(t, s, route+"?misspelt=1", c.body); status != http.StatusBadRequest {
			t.Errorf("%s: status %d for a misspelt parameter", route, status)
		}
	}
	for _, route := range (&api.API{}).Routes() {
		if !tried[route.Method+" "+route.Path] {
			t.Errorf("%s %s has no specimen", route.Method, route.Path)
		}
	}
}

func TestLostDataAndFailuresAnswerAsTheDocumentSays(t *testing.T) {
	t.Parallel()
	direct := shop(t)
	direct.recordOrders(t)
	direct.recordAmount(t, "paid", "2037-12-09", "1", "revenue", "1", `{}`)
	network := direct.redis.Proxy(t)
	s := direct.peer(t, service.Config{Redis: network.URL})
	document := s.contract(t)
	for _, c := range []struct {
		line, body string
		status     int
	}{
		{"GET /count?q=sigin", "", 400},
		{"GET /user?id=nobody", "", 404},
		{"POST /tags", `{"tag":"signin","add":[1]}`, 409},
		{"POST /events", strings.Repeat(" ", 70_000), 413},
	} {
		if status := document.check(t, s, c.line, c.body); status != c.status {
			t.Errorf("%s: status %d, want %d", c.line, status, c.status)
		}
	}

	// Without their bitmaps, the numbers are null.
	for _, key := range s.redis.Client.Keys(t.Context(), "rollcall:{0}:*").Val() {
		if !strings.Contains(key, ":index:") {
			must(t, s.redis.Client.Del(t.Context(), key).Err())
		}
	}
	expectAnswer(t, s.call(t, "GET /contains?q=vip&user=1", ""), `{"contains":null,`)
	for _, c := range specimens {
		want := http.StatusOK
		switch {
		case !strings.HasPrefix(c.line, "GET"):
			continue
		case strings.Contains(c.line, ":id"): // nothing has been saved here
			want = http.StatusNotFound
		case strings.HasPrefix(c.line, "GET /members"), strings.HasPrefix(c.line, "GET /first-free"): // ids cannot be null
			want = http.StatusConflict
		}
		if status := document.check(t, s, c.line, c.body); status != want {
			t.Errorf("%s: status %d without the bitmaps, want %d", c.line, status, want)
		}
	}

	network.Cut()
	var requests sync.WaitGroup // together, since each waits for its retries
	for _, c := range specimens {
		if c.line == "GET /openapi.json" || c.line == "POST /attachments/refresh" || c.body == `{"events":[]}` {
			continue // these need no Redis
		}
		requests.Go(func() {
			if status := document.check(t, s, c.line, c.body); status != http.StatusServiceUnavailable {
				t.Errorf("%s: status %d without Redis, want 503", c.line, status)
			}
		})
	}
	requests.Wait()
}

func TestTheDocumentRefusesWrongAnswers(t *testing.T) {
	t.Parallel()
	schemas := emptySite(t).contract(t).Components.Schemas
	for _, c := range []struct {
		schema string
		value  map[string]any
		valid  bool
	}{
		{"Recorded", map[string]any{"first": true}, true},
		{"Recorded", map[string]any{}, false},
		{"Recorded", map[string]any{"first": nil}, false},
		{"RecordedBatch", map[string]any{"first": true}, false},
		{"Failure", map[string]any{"error": map[string]any{"code": "conflict"}}, false},
	} {
		if err := schemas[c.schema].Value.VisitJSON(c.value); (err == nil) != c.valid {
			t.Errorf("%s of %v: got the error %v, want valid = %v", c.schema, c.value, err, c.valid)
		}
	}
}
