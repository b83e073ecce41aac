package web_test

import (
	"net/http"
	"net/url"
	"testing"

	"rollcall/service"
	"rollcall/service/report"
)

func TestTwoEditorsOfAnAudience(t *testing.T) {
	t.Parallel()
	s, ctx, mine := shop(t), t.Context(), url.Values{"query": {"signin"}, "description": {"Mine"}}
	define := func(name, query string) {
		must(t, s.service.SaveAudience(ctx, service.Audience{Name: name, Query: query}))
	}
	// saveOver presses the button that replaces the audience which the page shows as theirs.
	saveOver := func(name string) {
		list, err := s.service.Audiences(ctx)
		must(t, err)
		for _, a := range list.Audiences {
			if a.Name == name {
				wantPage(t, s.press(t, "/audiences/edit?name="+name, mine.Encode()+"&version="+a.Version), 303, nil)
			}
		}
		s.wantAudience(t, name, "signin")
	}

	define("changed", "vip")
	form := s.get(t, "/audiences/edit?name=changed")
	define("changed", "not vip")
	refused := s.submit(t, form, "#audience-form", mine)
	wantPage(t, refused, 409, shown{"#query, #description": "signin | Mine", "#theirs code": "not vip", "#audience-form .primary": "Save over theirs"})
	s.wantAudience(t, "changed", "not vip")
	wantPage(t, s.submit(t, refused, "#audience-form", nil), 303, nil)
	s.wantAudience(t, "changed", "signin")

	define("deleted", "register")
	form = s.get(t, "/audiences/edit?name=deleted")
	must(t, s.service.DeleteAudience(ctx, "deleted"))
	refused = s.submit(t, form, "#audience-form", mine)
	wantPage(t, refused, 409, shown{"#name, #query, #description": "deleted | signin | Mine", "#theirs": ""})
	wantPage(t, s.submit(t, refused, "#audience-form", nil), 303, nil)
	s.wantAudience(t, "deleted", "signin")

	define("old", "has(city)")
	form = s.get(t, "/audiences/edit?name=old")
	must(t, report.New(s.service).RenameAudience(ctx, "bo", "old", "renamed"))
	wantPage(t, s.submit(t, form, "#audience-form", mine), 409, shown{"#query": "signin", "[formaction='/audiences/edit?name=renamed']": "Save over renamed"})
	saveOver("renamed")

	form = s.get(t, "/audiences/new")
	define("taken", "all")
	wantPage(t, s.submit(t, form, "#audience-form", url.Values{"name": {"taken"}, "query": {"signin"}}), 409,
		shown{"#query": "signin", "#theirs code": "all", "[formaction='/audiences/edit?name=taken']": "Save over taken"})
	saveOver("taken")
}

func TestTheMenusKeepWhatWasTypedAndWhatItWasOpenedOn(t *testing.T) {
	t.Parallel()
	s := shop(t)
	must(t, s.service.SaveAudience(t.Context(), service.Audience{Name: "loyal", Query: "vip"}))
	left := s.submit(t, s.get(t, "/audiences/edit?name=loyal"), "#audience-form", url.Values{"query": {"not vip"}, "description": {"Mine"}, "menus": {"true"}})
	must(t, s.service.SaveAudience(t.Context(), service.Audience{Name: "loyal", Query: "all"}))
	back := s.get(t, s.onward(t, left.Header().Get("Location"), "a[href^='/audiences/edit']"))
	wantPage(t, s.submit(t, back, "#audience-form", nil), 409, shown{"#query, #description": "not vip | Mine", "#theirs code": "all"})
}

func TestTheAPISavesAnAudienceOnCondition(t *testing.T) {
	t.Parallel()
	s := shop(t)
	save := func(body string, status int) {
		t.Helper()
		if answer := s.call(t, "POST /audiences", `{"name": "loyal", `+body+`}`); answer.Code != status {
			t.Errorf("%s: status %d, want %d: %s", body, answer.Code, status, answer.Body)
		}
	}
	save(`"query": "vip", "new": true`, 204)
	save(`"query": "all", "new": true`, 409)
	version := `"version": "` + decode[service.AudienceList](t, s.call(t, "GET /audiences", ""), http.StatusOK).Audiences[0].Version + `"`
	save(`"query": "all", "new": true, `+version, 400)
	save(`"query": "signin", `+version, 204)
	save(`"query": "signin", `+version, 204) // a repeat
	save(`"query": "register", `+version, 409)
	save(`"query": "register"`, 204)
}

func TestTwoEditorsOfANamesSettings(t *testing.T) {
	t.Parallel()
	s := shop(t)
	const page, settings = "/data/name?name=signin", "#description, #keep"
	post := func(opened url.Values, field, value string, status int) url.Values {
		t.Helper()
		opened.Set(field, value)
		return sentBy(s.pageAfter(t, page, opened, status).Find("#settings"))
	}
	open := func() url.Values { return sentBy(s.page(t, page, 200).Find("#settings")) }

	first, second, third := open(), open(), open()
	post(first, "keep", "forever", 303)
	post(second, "description", "Theirs", 303)
	wantPage(t, s.get(t, page), 200, shown{settings: "Theirs | forever"})
	again := post(third, "description", "Mine", 409)
	wantPage(t, s.get(t, page), 200, shown{settings: "Theirs | forever"})
	s.pageAfter(t, page, again, 303)
	wantPage(t, s.get(t, page), 200, shown{settings: "Mine | forever"})
	s.pageAfter(t, page, open(), 303)
}
