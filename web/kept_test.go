package web_test

import (
	"maps"
	"net/http/httptest"
	"strings"
	"testing"

	"rollcall/service/account"
)

func TestANamesPageSaysAndChangesWhatItKeeps(t *testing.T) {
	t.Parallel()
	const signin, rows = "/data/name?name=signin", "#kept tbody th, #kept .since"
	s := shop(t)
	s.walk(t, []step{
		{signin, "", 200, shown{"#kept": "", "[name=times]:not([checked])": "true"}},
		{"/data/name?name=vip", "", 200, shown{"[name=times], #amounts": ""}},
		{signin, "keep=400d&times=true", 303, shown{rows: "Times | Its next write", "[name=times][checked]": "true"}},
		{signin, "keep=400d", 303, shown{"#kept": ""}},
		{signin, "keep=400d&properties=+platform", 303, shown{rows: "platform property | Its next write"}},
		{signin, "keep=400d&properties=os&amounts=" + strings.Repeat("x", 201), 400, shown{"#amounts[aria-invalid], #properties": strings.Repeat("x", 201) + " | os", "#kept tbody th": "platform property"}},
	})
	expectAnswer(t, s.call(t, "POST /events/batch", `{"events":[
		{"event":"signin","user":1,"time":"2037-12-09","amounts":{"minutes":3},"properties":{"platform":"<b>ios"}},
		{"event":"signin","user":2,"properties":{"platform":"web"}}]}`), `{"first":`)
	const since = "9 Dec 2037 Earlier days read as missing. 2 days since then lack some or all of it."
	s.walk(t, []step{
		{signin, "", 200, shown{rows: "Times | " + since + " | minutes amount | " + since + " | platform property | " + since, "#kept code": "<b>ios | web", "[name=times]": ""}},
		{signin, "keep=400d&description=In&opened.keep=400d&opened.times=true", 303, shown{"#description": "In", "#kept tbody tr:first-child th": "Times"}},
		{"/data", "", 200, shown{".keeps": "keeps times, minutes, platform"}},
		{"/data/delete-days?name=signin&from=2037-12-08&to=2037-12-09", "", 200,
			shown{"#confirm h2": "Delete 2 days (2037-12-08 to 2037-12-09) of signin, including times, minutes, platform?"}},
		{"/data/delete-days?name=signin&from=2037-12-08&to=2037-12-08", "", 200, shown{"#confirm h2": "Delete 1 day (2037-12-08) of signin?"}},
		{"/data/delete?name=signin", "", 200,
			shown{"#confirm h2": "Delete the event signin with its 4 days (2037-12-07 to 2037-12-10), including times, minutes, platform?"}},
	})
	for target, selector := range map[string]string{signin: ".stat:nth-child(3) p", "/memory": "[data-name=signin] .totals"} {
		if got := words(s.page(t, target, 200).Find(selector)); !strings.Contains(got, " B ") {
			t.Errorf("%s gives the size of the totals as %q", target, got)
		}
	}
}

func TestConfiguringThroughTheAPI(t *testing.T) {
	t.Parallel()
	s := newTeam(t)
	admin := s.bearer(t, "ops", account.Admin)
	call := func(line, body string) *httptest.ResponseRecorder {
		r := apiRequest(t, line, body)
		maps.Copy(r.Header, admin)
		return s.send(r)
	}
	must(t, s.redis.Client.SetBit(t.Context(), "visit:2037-12-09", 1, 1).Err())
	expectAnswer(t, call("POST /attachments", `{"name":"visit","pattern":"visit:<yyyy-MM-dd>"}`), "{")
	expectAnswer(t, call("POST /configure", `{"name":"order","amounts":["revenue","cost"],"properties":["platform"]}`), "")
	expectAnswer(t, call("POST /configure", `{"name":"signin","times":true}`), "")
	expectAnswer(t, call("POST /configure", `{"name":"signin","times":false}`), "")
	for body, says := range map[string]string{
		`{"name":"order","times":false,"description":"No"}`:         `"order" has the amount "revenue"`,
		`{"name":"signin","times":false,"amounts":["minutes"]}`:     `"signin" has the amount "minutes"`,
		`{"name":"order","amounts":` + items(9, `"a%d"`) + `}`:      `"a8" would be one amount more`,
		`{"name":"order","amounts":["tax"],"properties":[" "]}`:     "the property name is empty",
		`{"name":"order","amounts":"tax"}`:                          "must be a list",
		`{"name":"order","amounts":[]}`:                             "nothing to change",
		`{"name":"vip","times":true}`:                               "vip is a tag, and only an event has",
		`{"name":"city","properties":["platform"]}`:                 "city is a dimension, and only an event has",
		`{"name":"visit","amounts":["revenue"],"description":"No"}`: "visit is attached",
		`{"times":true}`: "name is needed",
	} {
		if got := failure(t, call("POST /configure", body), 400); !strings.Contains(got.Message, says) {
			t.Errorf("%s gives %#v", body, got)
		}
	}
	const want = "name,kind,users,first,last,days,bytes,keep,description,times,amounts,properties\n" + `order,event,0,,,0,0,400d,,counted,"cost, revenue",platform`
	if got := strings.ReplaceAll(call("GET /inventory?name=order&format=csv", "").Body.String(), "\r", ""); !strings.Contains(got, want) {
		t.Errorf("the inventory is %q", got)
	}
	activities, err := s.accounts.Activities(t.Context(), 0, 20)
	must(t, err)
	var lines []string
	for _, activity := range activities {
		lines = append(lines, activity.What)
	}
	log := strings.Join(lines, "\n")
	for _, line := range []string{
		"the amounts of order to include revenue, cost", "the properties of order to include platform", "signin to count times", "signin to stop counting times",
	} {
		if strings.Count(log, line) != 1 || strings.Contains(log, "tax") {
			t.Errorf("want %q once, and nothing that was refused, in the log: %s", line, log)
		}
	}
}
