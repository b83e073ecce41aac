package web_test

import (
	"net/http"
	"strings"
	"testing"

	"rollcall/service/fault"
)

func TestLookupRoutes(t *testing.T) {
	t.Parallel()
	s := shop(t)
	for target, want := range map[string]string{
		"contains?q=vip+and+signin&user=1":                 `{"contains":true,`,
		"contains?q=vip+and+signin&user=3":                 `{"contains":false,`,
		"contains?q=signin&user=3&to=2037-12-08":           `{"contains":true,`,
		"contains?q=not+vip&user=stranger":                 `{"contains":false,`,
		"contains?q=coupon:618&user=1":                     `{"contains":false,`,
		"calendar?event=signin&user=1&from=2037-12-09":     `{"days":["2037-12-09","2037-12-10"],"streak":4,"longest":4,`,
		"calendar?event=signin&user=5":                     `{"days":["2037-12-08","2037-12-09"],"streak":2,"longest":2,`,
		"calendar?event=signin&user=2&from=2037-12":        `{"days":["2037-12-07","2037-12-08"],"streak":0,"longest":2,`,
		"calendar?event=signin&user=stranger":              `{"days":[],"streak":0,"longest":0,`,
		"calendar?event=makeup&user=1":                     `{"days":[],"streak":0,"longest":0,`,
		"first-free?q=vip":                                 `{"id":"0",`,
		"first-free?q=all&start=1":                         `{"id":"7",`,
		"first-free?q=signin&start=1&to=2037-12-08":        `{"id":"4",`,
		"first-free?q=all&start=4294967295":                `{"id":"4294967295",`,
		"first-free?q=vip&start=1&where=city+%3D+%22北京%22": `{"id":"2",`,
	} {
		if got := s.get(t, "/api/v1/"+target).Body.String(); !strings.HasPrefix(got, want) {
			t.Errorf("%s gives %s, want %s…", target, got, want)
		}
	}
	for target, field := range map[string]string{
		"contains?q=vip": "user", "contains?user=1": "q", "contains?q=vip&user=1&format=csv": "format", "contains?q=vip&usr=1": "usr",
		"calendar?user=1": "event", "calendar?event=vip&user=1": "event", "first-free?q=vip&start=-1": "start",
	} {
		if got := failure(t, s.get(t, "/api/v1/"+target), http.StatusBadRequest); got.Field != field {
			t.Errorf("%s: got %#v, want a mistake in %s", target, got, field)
		}
	}
}

func TestAudienceRoutes(t *testing.T) {
	t.Parallel()
	s := shop(t)
	const path = "/api/v1/audiences"
	for _, step := range []struct {
		method, target, body string
		status               int
		says                 string
	}{
		{"GET", path, "", 200, `{"audiences":[]}`},
		{"POST", path, `{"name":"active","query":"signin OR register","description":"Did anything"}`, 204, ""},
		{"POST", path, `{"name":"best","query":"active and vip"}`, 204, ""},
		{"GET", path, "", 200, `{"name":"active","query":"signin or register","description":"Did anything","used_by":["best"],"version":"`},
		{"GET", "/api/v1/count?q=best&to=2037-12-08", "", 200, `"count":2,`},
		{"POST", path, `{"name":"active","query":"best"}`, 400, `"field":"query"`},
		{"POST", path, `{"name":"typo","query":"vip and sigin"}`, 400, `"position":9`},
		{"POST", path, `{"name":"signin","query":"vip"}`, 409, `"field":"name"`},
		{"DELETE", path + "?name=active", "", 409, "best"},
		{"DELETE", path + "?name=signin", "", 404, string(fault.NotFound)},
		{"DELETE", path, "", 400, "name is needed"},
		{"DELETE", path + "?name=best", "", 204, ""},
		{"DELETE", path + "?name=active", "", 204, ""},
		{"GET", path, "", 200, `{"audiences":[]}`},
	} {
		answer := s.send(request(t, step.method, step.target, strings.NewReader(step.body)))
		if answer.Code != step.status || !strings.Contains(answer.Body.String(), step.says) {
			t.Errorf("%+v: got %d %s", step, answer.Code, answer.Body)
		}
	}
}
