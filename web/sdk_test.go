package web_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"image/gif"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/intake"
	"rollcall/web"
)

// sdkTeam has a store that keeps the revenue and platform of "pay", and the dimension "plan". It gives a recorder's token too.
func sdkTeam(t *testing.T) (s *team, token string) {
	t.Helper()
	s = &team{site: emptySite(t)}
	expectAnswer(t, s.call(t, "POST /configure", `{"name":"pay","amounts":["revenue"],"properties":["platform"]}`), "")
	expectAnswer(t, s.call(t, "POST /configure", `{"name":"plan","dimension":true}`), "")
	s.restart(t, web.Config{})
	token, err := s.accounts.AddToken(t.Context(), account.CommandLine, "shop", account.Recorder)
	must(t, err)
	return s, token
}

func (s *team) collector(t *testing.T, allowance account.Allowance) string {
	t.Helper()
	token, err := s.accounts.AddTokenWith(t.Context(), account.CommandLine, "site", account.Collector, allowance)
	must(t, err)
	return token
}

// segmentRequest comes from a page of another site, with the write key as Segment's SDKs send it.
func segmentRequest(t *testing.T, route, token, body string) *http.Request {
	r := request(t, "POST", "/v1/"+route, strings.NewReader(body))
	r.Header = http.Header{"Origin": {"https://shop.example"}, "Sec-Fetch-Site": {"cross-site"}, "Content-Type": {"text/plain"}}
	if token != "" {
		r.SetBasicAuth(token, "")
	}
	return r
}

func (s *team) batch(t *testing.T, token string, messages ...string) *httptest.ResponseRecorder {
	return s.send(segmentRequest(t, "batch", token, `{"batch":[`+strings.Join(messages, ",")+`]}`))
}

func sensorsForm(data string) string {
	return "data=" + url.QueryEscape(base64.StdEncoding.EncodeToString([]byte(data)))
}

func gzipped(t *testing.T, r *http.Request) *http.Request {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := io.Copy(writer, r.Body)
	must(t, err)
	must(t, writer.Close())
	r.Body, r.ContentLength = io.NopCloser(&packed), int64(packed.Len())
	r.Header.Set("Content-Encoding", "gzip")
	return r
}

// expectMetrics takes pairs of a metric and its value, once every merge has ended.
func (s *site) expectMetrics(t *testing.T, pairs ...string) {
	t.Helper()
	must(t, s.service.FinishMerges(t.Context()))
	for i := 0; i < len(pairs); i += 2 {
		got, err := s.service.Metric(t.Context(), service.MetricRequest{Metric: pairs[i], Scope: service.Scope{From: "2037-12-01", To: "today"}})
		if err != nil || got.Value.String() != pairs[i+1] {
			t.Errorf("%s is %+v, %v; want %s", pairs[i], got, err, pairs[i+1])
		}
	}
}

func (s *site) expectAside(t *testing.T, reasons ...string) {
	t.Helper()
	lists, err := intake.New(s.service).Aside(t.Context())
	must(t, err)
	var got []string
	for _, list := range lists {
		for _, row := range list.Rows {
			got = append(got, row.Reason)
		}
	}
	for _, reason := range reasons {
		if len(got) != len(reasons) || !strings.Contains(strings.Join(got, "\n"), reason) {
			t.Errorf("set aside for %q; want %d rows, one for %q", got, len(reasons), reason)
		}
	}
}

const taken = `{"success":true}`

func TestABadMessageNeverFailsItsBatch(t *testing.T) {
	t.Parallel()
	s, token := sdkTeam(t)
	expectAnswer(t, s.batch(t, token,
		`{"type":"track","event":"pay","userId":"1","properties":{"revenue":"$1,234.50","platform":"ios","coupon":"x"}}`,
		`{"type":"track","event":"pay","userId":"2","properties":{"revenue":"much"}}`,
		`{"type":"track","event":"pay","userId":"undefined"}`,
		`{"type":"track","event":"pay","userId":"3","timestamp":"soon"}`,
		`{"type":"track","event":"plan","userId":"3"}`,
		`{"type":"group","userId":"3"}`,
		`{"type":"identify","userId":"1","traits":{"plan":"pro","email":"a@example.com"}}`,
		`{"type":"track","event":"pay","userId":"4","timestamp":"2037-12-08T16:30:00Z","properties":{"revenue":0.5}}`,
	), `{"success":true,"set_aside":5}`)
	s.expectMetrics(t, "sum(pay, revenue)", "1235", "users(pay{platform = ios} and plan = pro)", "1", "users(pay[2037-12-09])", "1", "users(pay)", "2")
	s.expectAside(t, `in the field "revenue", "much" is not an amount`, "neither a user id nor", `"soon" is not a date`, "dimension", `"group" are not supported`)
	fields, err := s.service.Home().Store.Fields(t.Context())
	if got := fmt.Sprint(fields); err != nil || len(fields) != 2 || !strings.Contains(got, "pay coupon") || !strings.Contains(got, "email") {
		t.Errorf("the fields seen are %s, %v", got, err)
	}
}

func TestAResentMessageAddsNothing(t *testing.T) {
	t.Parallel()
	s, token := sdkTeam(t)
	const pay = `{"type":"track","event":"pay","properties":{"revenue":%d},%s}`
	for range 2 {
		expectAnswer(t, s.batch(t, token,
			fmt.Sprintf(pay, 1, `"anonymousId":"a","messageId":"m"`), fmt.Sprintf(pay, 1, `"anonymousId":"a","messageId":"m"`),
			fmt.Sprintf(pay, 10, `"userId":"2","messageId":"m"`),
			// Without an id, a time tells a repeat. Twins in one batch are two payments.
			fmt.Sprintf(pay, 100, `"userId":"3","timestamp":"2037-12-10T01:00:00Z"`), fmt.Sprintf(pay, 100, `"userId":"3","timestamp":"2037-12-10T01:00:00Z"`),
			fmt.Sprintf(pay, 1000, `"userId":"4"`),
		), taken)
		expectAnswer(t, s.send(segmentRequest(t, "a", token, `{"userId":"1","previousId":"a"}`)), taken)
		must(t, s.service.FinishMerges(t.Context()))
	}
	s.expectMetrics(t, "sum(pay, revenue)", "2211", "users(pay)", "4", "users(pay and id = 1)", "1")
}

func TestAWrongClockIsCorrected(t *testing.T) {
	t.Parallel()
	s, token := sdkTeam(t)
	const day = 24 * time.Hour
	midnight := now.Add(-12 * time.Hour)
	for i, c := range []struct {
		at, sent time.Time
		day      string
	}{
		{now.Add(-400 * day), now.Add(-400 * day), "2037-12-10"},
		{now.Add(28 * day), now.Add(30 * day), "2037-12-08"},
		{now.Add(-5 * day), now.Add(-time.Second), "2037-12-05"},        // history, by a clock that is right
		{midnight.Add(-time.Second), now.Add(-time.Hour), "2037-12-09"}, // a repeat with the stamp of its first attempt
		{midnight, now.Add(time.Minute), "2037-12-10"},                  // a clock that is a little fast
	} {
		body := fmt.Sprintf(`{"event":"open","userId":%d,"timestamp":%q,"sentAt":%q}`, i, c.at.Format(time.RFC3339), c.sent.Format(time.RFC3339))
		expectAnswer(t, s.send(segmentRequest(t, "track", token, body)), taken)
		data := fmt.Sprintf(`{"type":"track","event":"start","distinct_id":"%d","time":%d,"_flush_time":%d}`, i, c.at.UnixMilli(), c.sent.UnixMilli())
		expectAnswer(t, s.send(request(t, "POST", "/sa?token="+token, strings.NewReader(sensorsForm(data)))), taken)
		s.expectMetrics(t, fmt.Sprintf("users(open[%s] and start[%[1]s] and id = %d)", c.day, i), "1")
	}
	s.send(segmentRequest(t, "track", token, `{"event":"open","userId":9,"timestamp":"1970-01-01T00:00:05Z"}`))
	s.expectMetrics(t, "users(open[ever])", "5")
}

func TestSensorsProfilesAndIDs(t *testing.T) {
	t.Parallel()
	s, token := sdkTeam(t)
	s.record(t, "register", "2037-12-01", "ann")
	for _, data := range []string{
		`{"type":"profile_set_once","distinct_id":"ann","properties":{"plan":"free"}}`,
		`{"type":"profile_set_once","distinct_id":"ann","properties":{"plan":"pro"}}`,
		`{"type":"profile_set","distinct_id":"2","properties":{"plan":"pro"}}`,
		`{"type":"profile_unset","distinct_id":"2","properties":{"plan":true}}`,
		// Neither id says what it is, until the login.
		`[{"type":"track","event":"open","distinct_id":"device"},{"type":"track","event":"pay","distinct_id":"bob"}]`,
		`{"type":"track_signup","event":"$SignUp","distinct_id":"bob","original_id":"device"}`,
		`{"type":"track","event":"leave","distinct_id":"bob"}`,
	} {
		answer := s.get(t, "/sa.gif?token="+token+"&"+sensorsForm(data))
		if _, err := gif.Decode(answer.Body); err != nil || answer.Header().Get("Cross-Origin-Resource-Policy") != "cross-origin" {
			t.Fatalf("%s: status %d, %v, %v", data, answer.Code, answer.Header(), err)
		}
	}
	s.expectMetrics(t, "users(plan = free and register)", "1", "users(plan = pro)", "0", "users(open and pay and leave)", "1", "users(all)", "3")
	if answer := s.as(t, http.Header{"Authorization": {"Bearer " + token}}, "GET", "/api/v1/contains?q=open&user=bob", nil); !strings.Contains(answer.Body.String(), "true") {
		t.Errorf("the device's event is not bob's: %s", answer.Body)
	}
}

func TestTheStatusTellsAnSDKWhetherToTryAgain(t *testing.T) {
	t.Parallel()
	s, token := sdkTeam(t)
	var log bytes.Buffer
	s.Server = web.New(web.Config{Service: s.service, Accounts: s.accounts, Log: slog.New(slog.NewTextHandler(&log, nil))})
	const open = `{"event":"open","userId":"1"}`
	expect := func(r *http.Request, status int, says string) {
		t.Helper()
		answer := s.send(r)
		if answer.Code != status || !strings.Contains(answer.Body.String(), says) || answer.Header().Get("Access-Control-Allow-Origin") != "*" {
			t.Errorf("%s: got %d %v %.200s, want %d %s", r.URL.Path, answer.Code, answer.Header(), answer.Body, status, says)
		}
	}
	expect(segmentRequest(t, "t", "", `{"event":"open","userId":"1","writeKey":"`+token+`"}`), 200, taken)
	expect(gzipped(t, segmentRequest(t, "track", token, open)), 200, taken)
	expect(request(t, "OPTIONS", "/v1/b", nil), 204, "")
	expect(segmentRequest(t, "track", "", open), 401, "a token is needed")
	expect(segmentRequest(t, "track", token+"x", open), 401, "the API token is wrong")
	expect(segmentRequest(t, "track", token, open[1:]), 400, "must be a JSON object")
	expect(segmentRequest(t, "track", token, open[:9]), 400, "not JSON")
	expect(gzipped(t, segmentRequest(t, "track", token, open+strings.Repeat(" ", intake.MaxRequestBytes))), 413, "8.0 MB")
	expect(request(t, "GET", "/sa?token="+token+"&data=.", nil), 400, "not base64")
	_ = s.redis.Client.ShutdownNoSave(t.Context()) // a server that stops sends no reply
	expect(segmentRequest(t, "track", token, open), 503, "Try again")
	expect(request(t, "GET", "/sa?token="+token+"&"+sensorsForm("{}"), nil), 503, "Try again")
	if strings.Contains(log.String(), token) || !strings.Contains(log.String(), `who="token shop"`) {
		t.Errorf("the log is:\n%s", &log)
	}
}

func TestAServerWithoutLoginsTakesAnyWriteKey(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	for i, key := range []string{"", "anything"} {
		expectAnswer(t, s.send(segmentRequest(t, "page", key, fmt.Sprintf(`{"userId":%d}`, i))), taken)
	}
	s.expectMetrics(t, "users(page)", "2")
}

func TestACollectorWritesOnlyWhatItIsAllowed(t *testing.T) {
	t.Parallel()
	s, _ := sdkTeam(t)
	token := s.collector(t, account.Allowance{Names: []string{"open", "city"}})
	s.set(t, "city", "北京", "1")
	s.set(t, "plan", "free", "1")
	expectAnswer(t, s.batch(t, token,
		`{"type":"track","event":"open","anonymousId":"a"}`,
		`{"type":"track","event":"pay","userId":"7","anonymousId":"b","properties":{"revenue":1,"made-up":1}}`,
		`{"type":"identify","userId":"1","traits":{"plan":"pro","city":"上海"}}`,
		`{"type":"identify","userId":"8"}`,
	), taken)
	signup := sensorsForm(`{"type":"track_signup","event":"$SignUp","distinct_id":"1","original_id":"a"}`)
	expectAnswer(t, s.send(request(t, "POST", "/sa?token="+token, strings.NewReader(signup))), taken)
	s.expectMetrics(t, "users(open and city = 上海 and plan = free)", "1", "users(pay)", "0", "users(all)", "1")
	s.expectAside(t, `"pay" is not among the names`, `"plan" is not among the names`)
	if fields, err := s.service.Home().Store.Fields(t.Context()); err != nil || len(fields) > 0 {
		t.Errorf("the fields seen are %v, %v", fields, err)
	}
}

func TestACollectorsNewIDsAreCappedAmongServers(t *testing.T) {
	t.Parallel()
	s, _ := sdkTeam(t)
	token := s.collector(t, account.Allowance{Names: []string{"open"}, NewIDs: 3})
	s.record(t, "register", "2037-12-01", "1")
	open := func(ids ...string) {
		t.Helper()
		for i, id := range ids {
			ids[i] = `{"type":"track","event":"open",` + id + `}`
		}
		expectAnswer(t, s.batch(t, token, ids...), taken) // which must not tell who is known
	}
	for range 2 {
		open(`"userId":"2","anonymousId":"a"`, `"userId":"2"`)
	}
	pass := s.movableClock(t)
	open(`"userId":"3"`, `"userId":"4"`, `"userId":"1","anonymousId":"b"`, `"anonymousId":"c"`)
	s.expectMetrics(t, "users(open)", "3", "users(open and id in 1..3)", "3")
	s.expectAside(t, "its 3 for today", "its 3 for today", "its 3 for today")
	pass(12 * time.Hour)
	open(`"userId":"4"`)
	s.expectMetrics(t, "users(open)", "4")
}

func TestACollectorIsRateLimited(t *testing.T) {
	t.Parallel()
	s, recorder := sdkTeam(t)
	token, pass := s.collector(t, account.Allowance{Names: []string{"open"}, Rate: 200}), s.movableClock(t)
	expect := func(token, client string, messages, status int, retryAfter string) {
		t.Helper()
		r := segmentRequest(t, "batch", token, "["+strings.Repeat(`,{"type":"track","event":"open","userId":"1"}`, messages)[1:]+"]")
		r.RemoteAddr = client + ":1"
		if answer := s.send(r); answer.Code != status || answer.Header().Get("Retry-After") != retryAfter {
			t.Errorf("%d from %s: got %d %v %s, want %d", messages, client, answer.Code, answer.Header(), answer.Body, status)
		}
	}
	expect(token, "192.0.2.1", 1001, 413, "")
	expect(token, "[2001:db8::1]", 1000, 200, "")
	expect(token, "[2001:db8::2]", 100, 429, "5") // the same client
	expect(token, "192.0.2.1", 1000, 200, "")
	expect(token, "192.0.2.2", 200, 429, "1") // the token's whole burst is used
	expect(recorder, "192.0.2.1", 1001, 200, "")
	pass(5 * time.Second)
	expect(token, "[2001:db8::2]", 100, 200, "")
}

func TestTheTokensPageMakesACollector(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Admin)
	admin := s.login(t, account.Admin)
	for says, form := range map[string]url.Values{
		"a collector needs": {"name": {"site"}, "role": {"collector"}},
		"is a whole number": {"name": {"site"}, "role": {"collector"}, "allow": {"open"}, "rate": {"fast"}},
	} {
		if page := s.expect(t, 400, admin, "POST", "/tokens", form).Body.String(); !strings.Contains(page, says) {
			t.Errorf("%v is not refused with %q", form, says)
		}
	}
	form := url.Values{"name": {"site"}, "role": {"collector"}, "allow": {"Order Completed\r\n\r\n city, page，点击, \"z,y\"\r\n"}, "new-ids": {"50"}}
	if page := s.expect(t, 200, admin, "POST", "/tokens", form).Body.String(); !strings.Contains(page, "Order Completed, city, page, z,y, 点击; 50 new ids a day") ||
		!strings.Contains(page, "writeKey") || strings.Contains(page, "Bearer") {
		t.Errorf("the page is %s", page)
	}
}

func TestOurOwnRoutesTakeGzipAndUnixTimes(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	at := now.Add(-36 * time.Hour) // the first moment of the 9th
	var events []string
	for i, time := range []string{
		fmt.Sprint(at.Unix()), fmt.Sprintf(`"%d"`, at.Unix()), fmt.Sprint(at.Unix(), ".5"), fmt.Sprint(at.UnixMilli()), fmt.Sprint(at.UnixMicro()),
		fmt.Sprint(at.UnixNano()), fmt.Sprint(at.UnixNano() - 1), "null",
	} {
		events = append(events, fmt.Sprintf(`{"event":"open","user":%d,"time":%s}`, i, time))
	}
	expectAnswer(t, s.send(gzipped(t, apiRequest(t, "POST /events/batch", `{"events":[`+strings.Join(events, ",")+`]}`))), `{"first":[true,`)
	s.expectMetrics(t, "users(open[2037-12-09])", "6", "users(open[2037-12-08])", "1", "users(open[today])", "1")

	plain := apiRequest(t, "POST /events", events[0])
	plain.Header.Set("Content-Encoding", "gzip")
	for says, r := range map[string]*http.Request{
		"not whole gzip":     plain,
		"larger than 64 kB":  gzipped(t, apiRequest(t, "POST /events", events[0]+strings.Repeat(" ", 64_000))),
		"or a Unix time":     apiRequest(t, "POST /events", `{"event":"open","user":1,"time":20371209}`),
		"string or a number": apiRequest(t, "POST /events", `{"event":"open","user":1,"time":true}`),
	} {
		if answer := s.send(r); answer.Code/100 != 4 || !strings.Contains(answer.Body.String(), says) {
			t.Errorf("got %d %s, want %q", answer.Code, answer.Body, says)
		}
	}
}
