package web_test

import (
	"encoding/csv"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"rollcall/service"
	"rollcall/service/fault"
)

func decode[T any](t *testing.T, answer *httptest.ResponseRecorder, status int) (body T) {
	t.Helper()
	if answer.Code != status {
		t.Fatalf("status %d, want %d: %s", answer.Code, status, answer.Body)
	}
	must(t, json.Unmarshal(answer.Body.Bytes(), &body))
	return body
}

func failure(t *testing.T, answer *httptest.ResponseRecorder, status int) fault.Error {
	t.Helper()
	return decode[struct{ Error fault.Error }](t, answer, status).Error
}

func (s *site) post(t *testing.T, body string) *httptest.ResponseRecorder {
	return s.send(request(t, http.MethodPost, "/api/v1/events", strings.NewReader(body)))
}

func TestEveryAnalysisIsARoute(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.recordOrders(t)
	// Scripts send one set of parameters to several routes. Each analysis takes those that it knows.
	everyParam := url.Values{"from": {"2037-12-07"}}
	for _, analysis := range service.Analyses() {
		maps.Copy(everyParam, sampleParams(analysis))
	}
	for _, analysis := range service.Analyses() {
		t.Run(analysis.Name, func(t *testing.T) {
			params := maps.Clone(everyParam)
			maps.Copy(params, sampleParams(analysis))
			target := "/api/v1/" + analysis.Name + "?" + params.Encode()
			outcome := decode[service.Outcome](t, s.get(t, target), http.StatusOK)
			if outcome.State == "" || outcome.Notes == nil || outcome.Timezone != "Asia/Shanghai" {
				t.Errorf("the result lacks its state, notes or zone: %+v", outcome)
			}

			answer := s.get(t, target+"&format=csv")
			if got, want := answer.Header().Get("Content-Disposition"), `attachment; filename="`+analysis.Name+`-2037-12-10.csv"`; got != want {
				t.Errorf("the download is %s, want %s", got, want)
			}
			rows, err := csv.NewReader(answer.Body).ReadAll()
			if err != nil || len(rows) < 2 {
				t.Errorf("the CSV is %q (%v), want a header and rows", rows, err)
			}
		})
	}
}

func TestRepeatedParameterIsASeriesEach(t *testing.T) {
	t.Parallel()
	answer := shop(t).get(t, "/api/v1/trend?q=signin&q=register&from=2037-12-08&to=2037-12-08")
	series := decode[service.TrendResult](t, answer, http.StatusOK).Series
	if len(series) != 2 || *series[0].Points[0].Count != 5 || *series[1].Points[0].Count != 2 {
		t.Errorf("got %s, want 5 sign-ins and 2 registrations", answer.Body)
	}
}

func TestBadQuestions(t *testing.T) {
	t.Parallel()
	s := shop(t)
	for _, c := range []struct {
		name, target string
		status       int
		want         fault.Error
	}{
		{"unknown name", "count?q=vip+and+sigin", 400, fault.Error{Code: fault.InvalidQuery, Field: "q", Position: 9, Message: "signin"}},
		{"no such day", "count?q=signin&from=2037-02-30", 400, fault.Error{Code: fault.InvalidInput, Field: "from", Message: "2037-02-30"}},
		{"no such format", "count?q=vip&format=xml", 400, fault.Error{Code: fault.InvalidInput, Field: "format", Message: "json, csv or xlsx"}},
		{"not encoded", "count?q=vip&where=100%", 400, fault.Error{Code: fault.InvalidInput, Message: "percent-encode"}},
		{"too many periods", "retention?start=signin&periods=1000000", 400, fault.Error{Code: fault.InvalidInput, Field: "periods", Message: "from 0 to"}},
		{"misspelt parameter", "count?q=signin&form=2037-12-01", 400, fault.Error{Code: fault.InvalidInput, Field: "form", Message: "from, q, to, where"}},
		{"repeated parameter", "count?q=signin&q=vip", 400, fault.Error{Code: fault.InvalidInput, Field: "q", Message: "once"}},
		{"no such route", "counts", 404, fault.Error{Code: fault.NotFound, Message: "/api/v1/counts"}},
		{"wrong method", "events", 405, fault.Error{Code: fault.InvalidInput, Message: "GET"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := failure(t, s.get(t, "/api/v1/"+c.target), c.status)
			if got.Code != c.want.Code || got.Field != c.want.Field || got.Position != c.want.Position || !strings.Contains(got.Message, c.want.Message) {
				t.Errorf("got %#v, want %#v", got, c.want)
			}
		})
	}
}

func TestRecording(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	for _, c := range []struct {
		body  string
		first bool
	}{
		{`{"event":"signin","user":"42"}`, true},
		{`{"event":"signin","user":42,"time":"2037-12-10"}`, false},
		{`{"event":"signin","user":42,"time":"2037-12-09T16:00:00Z"}`, false}, // midnight in Shanghai
		{`{"event":"signin","user":42,"time":"2037-12-09T15:59:59Z"}`, true},
		{`{"event":"signin","user":9007199254740992}`, true},
		{`{"event":"signin","user":9007199254740993}`, true}, // the same float64 as the one before
		{"\ufeff" + `{"event":"signin","user":"张三"}` + "\r\n", true},
	} {
		if got := decode[struct{ First bool }](t, s.post(t, c.body), http.StatusOK).First; got != c.first {
			t.Errorf("%s: first is %v, want %v", c.body, got, c.first)
		}
	}
	if got := *decode[service.CountResult](t, s.get(t, "/api/v1/count?q=signin"), http.StatusOK).Count; got != 4 {
		t.Errorf("today has %d users, want 4", got)
	}
}

func TestBadEventsWriteNothing(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	for _, c := range []struct {
		name, body string
		status     int
		says       string
	}{
		{"empty", ``, 400, "empty"},
		{"a form", `event=signin&user=1`, 400, "not JSON"},
		{"cut short", `{"event":"signin"`, 400, "ends before"},
		{"a list", `[{"event":"signin","user":1}]`, 400, "must be a JSON object"},
		{"two objects", `{"event":"a","user":1}{"event":"a","user":2}`, 400, "one object"},
		{"misspelt field", `{"event":"signin","user":1,"date":"2037-12-01"}`, 400, `"date"`},
		{"wrong type", `{"event":7,"user":1}`, 400, `a string in "event"`},
		{"no user", `{"event":"signin"}`, 400, "user"},
		{"bad time", `{"event":"signin","user":1,"time":"noon"}`, 400, "noon"},
		{"GBK", "{\"event\":\"signin\",\"user\":\"\xd5\xc5\xc8\xfd\"}", 400, "UTF-8"},
		{"half a surrogate pair", `{"event":"signin","user":"\ud800"}`, 400, "U+FFFD"},
		{"too large", `{"event":"` + strings.Repeat("a", 70_000) + `","user":1}`, 413, "64 kB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := failure(t, s.post(t, c.body), c.status).Message; !strings.Contains(got, c.says) {
				t.Errorf("the message is %q, want one with %q", got, c.says)
			}
		})
	}
	if keys := s.redis.Client.Keys(t.Context(), "*").Val(); len(keys) > 0 {
		t.Errorf("refused events left %q", keys)
	}
}
