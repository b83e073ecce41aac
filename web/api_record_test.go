package web_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/web"
)

// apiRequest takes a line such as "POST /events", and Idempotency-Keys.
func apiRequest(t *testing.T, line, body string, keys ...string) *http.Request {
	method, target, _ := strings.Cut(line, " ")
	r := request(t, method, "/api/v1"+target, strings.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	for _, key := range keys {
		r.Header.Add("Idempotency-Key", key)
	}
	return r
}

func (s *site) call(t *testing.T, line, body string, keys ...string) *httptest.ResponseRecorder {
	return s.send(apiRequest(t, line, body, keys...))
}

// expectAnswer checks how an answer begins. The empty string stands for a 204.
func expectAnswer(t *testing.T, answer *httptest.ResponseRecorder, want string) {
	t.Helper()
	status := http.StatusOK
	if want == "" {
		status = http.StatusNoContent
	}
	if answer.Code != status || !strings.HasPrefix(answer.Body.String(), want) {
		t.Errorf("got %d %.300s, want %d %s", answer.Code, answer.Body, status, want)
	}
}

// peer is another server on the same store, unless config reaches it by another URL.
func (s *site) peer(t *testing.T, config service.Config) *site {
	t.Helper()
	if config.Redis == "" {
		config.Redis = s.redis.URL
	}
	if config.Now == nil {
		config.Now = func() time.Time { return now }
	}
	config.Timezone = "Asia/Shanghai"
	svc, err := service.Open(t.Context(), config)
	must(t, err)
	t.Cleanup(func() { _ = svc.Close() })
	return &site{Server: web.New(web.Config{Service: svc, Log: slog.New(slog.NewTextHandler(t.Output(), nil))}), redis: s.redis, service: svc}
}

// items is a JSON list of n items, each with its index in place of %d.
func items(n int, item string) string {
	list := make([]string, n)
	for i := range list {
		list[i] = fmt.Sprintf(item, i)
	}
	return "[" + strings.Join(list, ",") + "]"
}

func TestEveryWriteChangesWhatItSays(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	for _, step := range [][3]string{
		{"POST /events/batch", `{"events":[]}`, `{"first":[]}`},
		{"POST /events/batch", `{"events":[{"event":"signin","user":42},{"event":"signin","user":"42"},
			{"event":"signin","user":"42","time":"2037-12-09"},{"event":"signin","user":"\u5f20"},{"event":"signin","user":"张"}]}`,
			`{"first":[true,false,true,true,false]}`},
		{"DELETE /events?event=signin&user=42&time=2037-12-09", "", ""},
		{"GET /calendar?event=signin&user=42", "", `{"days":["2037-12-10"],"streak":1,"longest":1,`},
		{"POST /tags", `{"tag":"coupon:618","add":["42",7],"remove":[],"keep":"7d"}`, `{"added":[true,true],"removed":[]}`},
		{"POST /tags", `{"tag":"coupon:618","add":["42"],"remove":[7,8]}`, `{"added":[false],"removed":[true,false]}`},
		{"POST /tags", `{"tag":"coupon:618","add":null}`, `{"added":[],"removed":[]}`},
		{"POST /users", `{"users":[{"user":"42","dimensions":{"city":"北京"}},{"user":7,"dimensions":{"city":"北京"}}]}`, `{"updated":2}`},
		{"POST /users", `{"users":[{"user":7,"dimensions":{"city":"上海"}},{"user":"7","dimensions":{"city":null}}]}`, `{"updated":1}`},
		{"GET /members?q=city=北京", "", `{"members":["42"],`},
		{"DELETE /user?id=42", "", ""},
		{"GET /members?q=all", "", `{"members":["7","张"],`},
	} {
		expectAnswer(t, s.call(t, step[0], step[1]), step[2])
	}
}

func TestABadWriteIsRefusedWhole(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	const good = `{"event":"signin","user":"ann"}`
	batch := func(item string) string { return `{"events":[` + good + "," + item + "]}" }
	for _, c := range []struct {
		line, body string
		status     int
		says       string
	}{
		{"POST /events/batch", batch(`{"event":7,"user":1}`), 400, `events[1]: expected a string in "event", not a JSON number`},
		{"POST /events/batch", batch(`{"event":"a","user":1,"date":""}`), 400, `events[1]: unknown field "date"`},
		{"POST /events/batch", batch(`{"event":"a","user":1.5}`), 400, "events[1]: a user id is a string or a whole number"},
		{"POST /events/batch", batch(`{"event":"a","user":""}`), 400, "events[1]: the user id is empty"},
		{"POST /events/batch", batch(`{"event":"a","user":1,"time":"noon"}`), 400, `events[1]: the time "noon"`},
		{"POST /events/batch", batch(`{"event":"a","user":1,"time":"2037-12-12"}`), 400, "events[1]: 2037-12-12 is more than a day ahead"},
		{"POST /events/batch", batch(`"a"`), 400, "events[1]: expected an object, not a JSON string"},
		{"POST /events/batch", batch(`null`), 400, "events[1]: the event name is empty"},
		{"POST /events/batch", batch(`{event}`), 400, "events[1]: the body is not JSON"},
		{"POST /events/batch", `{"events":[` + good, 400, "ends before"},
		{"POST /events/batch", `{"events":[` + good + "]", 400, "ends before"},
		{"POST /events/batch", `{"events":` + good + "}", 400, "must be a list"},
		{"POST /events/batch", `{"events":[` + good + `],"events":[]}`, 400, "twice"},
		{"POST /events/batch", `{}`, 400, "events is needed"},
		{"POST /events/batch", good, 400, "the body takes events"},
		{"POST /events/batch", `{"events":` + items(10_001, `{"event":"a","user":%d}`) + "}", 413, "up to 10000"},
		{"POST /events/batch", batch(good + strings.Repeat(" ", 16_000_000)), 413, "16 MB"},
		{"POST /events?time=2037-12-01", good, 400, `no parameter "time"`},
		{"POST /tags", `{"tag":"a","add":[1,true]}`, 400, "add[1]: a user id"},
		{"POST /tags", `{"tag":"a","add":[1],"remove":[2,""]}`, 400, "remove[1]: the user id is empty"},
		{"POST /tags", `{"tag":"a","add":[1],"keep":7}`, 400, `a string in "keep"`},
		{"POST /tags", `{"tag":"a","add":` + items(6000, "%d") + `,"remove":` + items(6000, `"u%d"`) + "}", 413, "up to 10000"},
		{"POST /users", `{"users":[{"user":1,"dimensions":{"a":"b"}},{"user":2,"dimensions":{"age":30}}]}`, 400, "users[1]: expected a string"},
		{"POST /users", `{}`, 400, "users is needed"},
		{"DELETE /events?event=signin&user=1&from=2037-12-01", "", 400, "takes event, time, user"},
		{"DELETE /events?event=signin&user=1", `{"time":"2037-12-01"}`, 400, "takes no body"},
		{"DELETE /user?id=1&id=2", "", 400, "give it once"},
		{"DELETE /user", "", 400, "the user id is empty"},
	} {
		t.Run(c.says, func(t *testing.T) {
			if got := failure(t, s.call(t, c.line, c.body), c.status).Message; !strings.Contains(got, c.says) {
				t.Errorf("the message is %q", got)
			}
		})
	}
	for _, keys := range [][]string{{""}, {strings.Repeat("k", 256)}, {"a", "b"}} {
		if got := failure(t, s.call(t, "POST /events", good, keys...), 400); got.Field != "Idempotency-Key" {
			t.Errorf("the keys %q gave %#v", keys, got)
		}
	}
	if keys := s.redis.Client.Keys(t.Context(), "*").Val(); len(keys) > 0 {
		t.Errorf("refused writes left %q", keys)
	}
}

func TestABatchOfTheLongestEventsFits(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	event := `{"event":"` + strings.Repeat(`\u7b7e`, 66) + `","user":"` + strings.Repeat(`\u5f20`, 84) + `%04d","time":"2037-12-10T09:30:00.123456789+08:00"}`
	expectAnswer(t, s.call(t, "POST /events/batch", `{"events":`+items(service.MaxBatch, event)+"}"), `{"first":[true,true,`)
	expectAnswer(t, s.call(t, "GET /count?q="+strings.Repeat("签", 66), ""), `{"count":10000,`)
}

func TestLimitsOnNamesAndValuesSaySo(t *testing.T) {
	t.Parallel()
	s := emptySite(t).peer(t, service.Config{MaxNames: 2, MaxValues: 2})
	expectAnswer(t, s.call(t, "POST /events", `{"event":"signin","user":1}`), `{"first":true}`)
	expectAnswer(t, s.call(t, "POST /users", `{"users":`+items(2, `{"user":%d,"dimensions":{"city":"c%[1]d"}}`)+"}"), `{"updated":2}`)
	for _, c := range [][3]string{
		{"POST /events", `{"event":"order","user":9}`, "--max-names"},
		{"POST /events/batch", `{"events":[{"event":"signin","user":9},{"event":"order","user":9}]}`, "--max-names"},
		{"POST /tags", `{"tag":"vip","add":[9]}`, "--max-names"},
		{"POST /users", `{"users":[{"user":9,"dimensions":{"plan":"free"}}]}`, "--max-names"},
		{"POST /users", `{"users":[{"user":9,"dimensions":{"city":"third"}}]}`, "--max-values"},
	} {
		if got := failure(t, s.call(t, c[0], c[1]), 400); got.Code != fault.OverLimit || !strings.Contains(got.Message, c[2]) {
			t.Errorf("%s: got %#v, want over_limit with %s", c[1], got, c[2])
		}
	}
	expectAnswer(t, s.call(t, "GET /members?q=all", ""), `{"members":["0","1"],`)
}
