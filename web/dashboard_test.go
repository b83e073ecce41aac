package web_test

import (
	"net/http"
	"strings"
	"testing"

	"rollcall/service"
	"rollcall/service/report"
)

func TestDashboardsAreArrangedAndCanBeTheHomePage(t *testing.T) {
	t.Parallel()
	s := shop(t)
	must(t, s.service.SaveAudience(t.Context(), service.Audience{Name: "loyal", Query: "vip"}))
	a, b, c := s.keepQuestion(t, "A", "count", "q=all"), s.keepQuestion(t, "B", "count", "q=loyal"), s.keepQuestion(t, "C", "count", "q=signin")
	must(t, s.service.DeleteAudience(t.Context(), "loyal"))
	tiles := "tiles[0].report=" + a + "&tiles[1].report=" + b + "&tiles[1].wide=true&"
	path := s.press(t, "/dashboards/new", tiles+"title=Team").Header().Get("Location")
	const titles, draft = ".tile > header h2", ".layout strong"
	s.walk(t, []step{
		{path, "", 200, shown{titles: "A | B", ".wide > header h2": "B", ".stat-value": "6", ".wide .alert strong": "This report could not be answered."}},
		{path + "/edit", tiles + "up=2", 303, shown{draft: "B | A", "li:has([checked]) strong": "B"}},
		{path + "/edit", tiles + "down=1", 303, shown{draft: "B | A"}},
		{path + "/edit", tiles + "down=2&up=9&remove=-1", 303, shown{draft: "A | B"}},
		{path + "/edit", tiles + "up=2&description=" + strings.Repeat("too+long+for+an+address", 200), 200, shown{draft: "B | A"}},
		{path + "/edit", tiles + "remove=1", 303, shown{draft: "B"}},
		{path + "/edit", tiles + "add=true&another=" + c, 303, shown{draft: "A | B | C"}},
		{path + "/edit", tiles + "version=1", 400, shown{draft: "A | B", "[aria-invalid] + .mistake strong": "Title:"}},
		{"/reports/" + c + "/place", "dashboard=" + strings.TrimPrefix(path, "/dashboards/"), 303, shown{titles: "A | B | C"}},
		{path + "/edit", tiles + "version=1&title=Ours", 409, shown{draft: "A | B", "#theirs li": "A | B Wide | C", "#save[value='2']": "Replace their version"}},
		{path + "/edit", tiles + "version=1&replaces=2&title=Ours", 303, shown{"h1": "Ours", titles: "A | B"}},
		{path + "/home", "home=true", 303, nil},
		{"/", "", 200, shown{"h1": "Ours"}},
		{"/?q=register", "", 200, shown{"h1": "Overview"}},
		{"/overview", "", 200, shown{"h1": "Overview"}},
		{path + "/home", "home=false", 303, nil},
		{"/", "", 200, shown{"h1": "Overview"}},
		{path + "/home", "home=true", 303, nil},
		{"/reports/" + a + "/delete", "x=1", 303, nil},
		{"/", "", 200, shown{titles: "B"}},
	})
	if cause := words(s.page(t, path, http.StatusOK).Find(".tile .alert")); !strings.Contains(cause, "loyal") {
		t.Errorf("the failing tile says %q, which does not name the cause", cause)
	}
	s.walk(t, []step{{path + "/delete", "x=1", 303, shown{".blank h2": "No dashboards yet"}}, {"/", "", 200, shown{"h1": "Overview"}}})
}

func TestTheAPIRefusesToOverwriteAReportUnseen(t *testing.T) {
	t.Parallel()
	s := shop(t)
	const body = `"title":"All","analysis":"count","params":"q=all"}`
	path := "/reports/" + decode[report.Report](t, s.call(t, "POST /reports", "{"+body), http.StatusOK).ID
	if got := decode[struct{ Result struct{ Count int } }](t, s.call(t, "GET "+path, ""), http.StatusOK); got.Result.Count != 6 {
		t.Errorf("the report counts %d users, want 6", got.Result.Count)
	}
	failure(t, s.call(t, "PUT "+path, "{"+body), http.StatusBadRequest)
	expectAnswer(t, s.call(t, "PUT "+path, `{"version":1,`+body), `{"id":`)
	failure(t, s.call(t, "PUT "+path, `{"version":1,`+body), http.StatusConflict)
	expectAnswer(t, s.call(t, "DELETE "+path, ""), "")
	failure(t, s.call(t, "GET "+path, ""), http.StatusNotFound)
}
