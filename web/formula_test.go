package web_test

import (
	"net/http"
	"net/url"
	"testing"

	"rollcall/service"
	"rollcall/service/account"
)

func TestSavedFormulaForms(t *testing.T) {
	t.Parallel()
	s := shop(t)
	wantPage(t, s.get(t, "/formulas"), 200, shown{".blank h2": "No saved formulas yet"})

	// The form itself only comes back with its menus and text in step. Its button saves.
	chosen := s.submit(t, s.get(t, "/formulas/new?metric=users(register)"), "#formula-form", url.Values{"name": {"share"}, "metric.0.of": {"users(register)"}, "metric.0.per": {"users(signin)"}})
	form := s.get(t, chosen.Header().Get("Location"))
	wantPage(t, form, 200, shown{"#name, #metric": "share | users(register) / users(signin)"})
	save := func(target string, typed url.Values, status int, want shown) {
		t.Helper()
		_, fields := filledForm(t, form, "#formula-form", typed)
		fields.Del("metric.0.was") // filledForm sends no menus
		answer := s.press(t, target, fields.Encode())
		wantPage(t, answer, status, want)
		form = answer
	}
	save("/formulas/new", url.Values{"metric": {"users(sigin)"}}, 400, shown{"#name": "share", ".mistake mark": "sigin"})
	save("/formulas/new", url.Values{"metric": {"users(register) / users(signin)"}}, 303, nil)

	must(t, s.service.SaveFormula(t.Context(), service.Formula{Name: "percent", Metric: "share * 100"}))
	form = s.get(t, "/formulas/edit?name=share")
	save("/formulas/edit?name=share", url.Values{"metric": {"users(vip)"}}, 200, shown{"#dependents a": "percent", "#formula-form .primary": "Save, and change them"})
	save("/formulas/edit?name=share", nil, 303, nil)
	s.play(t, []scenario{
		{"the list", "/formulas", 200, shown{"#formulas h3, #formulas code, .dependents a": "percent | share * 100 | share | users(vip) | percent"}},
		{"a formula in use", "/formulas/delete?name=share", 200, shown{"#dependents a": "percent", "#confirm button": ""}},
		{"a tag in a formula", "/data/delete?name=vip", 409, shown{"#dependents a": "percent | share", "#confirm button": ""}},
	})
	for _, link := range s.page(t, "/formulas", 200).Find("#formulas a").EachIter() {
		s.page(t, link.AttrOr("href", ""), 200)
	}
}

func TestAViewerCannotTypeIDsInAMetric(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Viewer)
	viewer := s.login(t, account.Viewer)
	const metric = "1 + users(signin and id in 1..1)"
	must(t, s.service.SaveFormula(t.Context(), service.Formula{Name: "saved", Metric: metric}))
	for _, target := range []string{"/api/v1/metric?m=", "/api/v1/trend?metric=", "/api/v1/breakdown?by=city&metric=", "/trend?metric="} {
		for text, want := range map[string]int{metric: http.StatusForbidden, "saved": http.StatusOK} {
			if got := s.as(t, viewer, http.MethodGet, target+url.QueryEscape(text), nil).Code; got != want {
				t.Errorf("%s%s answers %d, want %d", target, text, got, want)
			}
		}
	}
}
