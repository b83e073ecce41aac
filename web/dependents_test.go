package web_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"rollcall/service"
	"rollcall/service/report"
)

// dependedOn is a shop whose audience "loyal" is in a scheduled report, on a dashboard with a live link.
func dependedOn(t *testing.T) *site {
	s := shop(t)
	must(t, s.service.SaveAudience(t.Context(), service.Audience{Name: "loyal", Query: "vip"}))
	saved := report.Subject{Kind: report.ReportKind, ID: s.keepQuestion(t, "常客 <b>", "trend", "q=signin&where=loyal&by=city")}
	s.link(t, s.boardToShare(t, saved), "{}")
	s.link(t, saved, `{"frozen": true}`)
	return s
}

const theirTitles = "常客 <b> | Board | Board"

// submit sends the form of a response as a browser would, with some fields typed in.
func (s *site) submit(t *testing.T, page *httptest.ResponseRecorder, selector string, typed url.Values) *httptest.ResponseRecorder {
	t.Helper()
	action, fields := filledForm(t, page, selector, typed)
	return s.press(t, action, fields.Encode())
}

func wantPage(t *testing.T, answer *httptest.ResponseRecorder, status int, want shown) {
	t.Helper()
	page, err := goquery.NewDocumentFromReader(strings.NewReader(answer.Body.String()))
	if must(t, err); answer.Code != status {
		t.Fatalf("status %d, want %d; the page says %q", answer.Code, status, words(page.Find("[role=alert]")))
	}
	for selector, text := range want {
		if got := words(page.Find(selector)); got != text {
			t.Errorf("%s shows %q, want %q", selector, got, text)
		}
	}
}

func (s *site) wantAudience(t *testing.T, name, query string) {
	t.Helper()
	wantPage(t, s.get(t, "/audiences/edit?name="+name), 200, shown{"#query": query})
}

func TestPagesListDependentsBeforeTheyAct(t *testing.T) {
	t.Parallel()
	s := dependedOn(t)
	s.setBit(t, "dau:20371209", 1)
	_, err := s.service.Attach(t.Context(), service.Attachment{Name: "dau", Pattern: "dau:<yyyyMMdd>"})
	must(t, err)
	s.toShare(t, "Daily", "count", "q=dau")
	s.play(t, []scenario{
		{"an audience", "/audiences/delete?name=loyal", 200, shown{"#dependents a": theirTitles, "#dependents .badge": "Scheduled"}},
		{"a dimension", "/data/delete?name=city", 200, shown{"#dependents a": theirTitles, "#confirm button": "Delete"}},
		{"a tag in an audience", "/data/delete?name=vip", 409, shown{"#dependents a": "loyal | " + theirTitles, "#confirm button": ""}},
		{"an unused event", "/data/delete?name=register", 200, shown{"#dependents a": ""}},
		{"an attachment", "/attached/detach?name=dau", 200, shown{"#dependents a": "Daily"}},
		{"renaming", "/audiences/rename?name=loyal", 200, shown{"#dependents a": theirTitles}},
	})
	for _, link := range s.page(t, "/data/delete?name=vip", 409).Find("#dependents a").EachIter() {
		s.page(t, link.AttrOr("href", ""), 200)
	}

	for target, used := range map[string]string{"/data/delete?name=register": "register", "/audiences/delete?name=loyal": "loyal", "/attached/detach?name=dau": "dau"} {
		asked := s.get(t, target)
		s.toShare(t, "Saved meanwhile", "count", "q="+used)
		again := s.submit(t, asked, "#confirm", nil)
		wantPage(t, again, 409, shown{"#dependents a:contains(meanwhile)": "Saved meanwhile"})
		wantPage(t, s.submit(t, again, "#confirm", nil), 303, nil)
	}
}

func TestRedefiningAsksFirst(t *testing.T) {
	t.Parallel()
	s := dependedOn(t)
	form := s.get(t, "/audiences/edit?name=loyal")
	wantPage(t, s.submit(t, form, "#audience-form", url.Values{"query": {"vipp"}}), 400, shown{"#audience-form #dependents": ""})
	asked := s.submit(t, form, "#audience-form", url.Values{"query": {"not vip"}})
	wantPage(t, asked, 200, shown{"#audience-form #dependents a": theirTitles, "#query": "not vip"})
	s.wantAudience(t, "loyal", "vip")
	wantPage(t, s.submit(t, asked, "#audience-form", nil), 303, nil)
	s.wantAudience(t, "loyal", "not vip")
	wantPage(t, s.submit(t, s.get(t, "/audiences/edit?name=loyal"), "#audience-form", url.Values{"description": {"Changes no number"}}), 303, nil)
}

func TestRenamingOnItsPage(t *testing.T) {
	t.Parallel()
	s := dependedOn(t)
	refused := s.submit(t, s.get(t, "/audiences/rename?name=loyal"), "main form", url.Values{"to": {"signin"}})
	wantPage(t, refused, 409, shown{"#to[aria-invalid]": "signin"})
	wantPage(t, s.submit(t, refused, "main form", url.Values{"to": {"best"}}), 303, nil)
	wantPage(t, s.get(t, "/audiences/edit?name=best"), 200, shown{"#query": "vip", "#dependents a": theirTitles})
	wantPage(t, s.get(t, "/audiences/edit?name=loyal"), 404, nil)
}

func TestTheAPIActsAndNotesDependents(t *testing.T) {
	t.Parallel()
	s := dependedOn(t)
	notes := func(line, body string) string {
		answer := s.call(t, line, body)
		if answer.Code != http.StatusNoContent {
			t.Fatalf("%s: status %d: %s", line, answer.Code, answer.Body)
		}
		return strings.Join(answer.Header().Values("Rollcall-Note"), "\n")
	}
	if got := notes("POST /audiences", `{"name": "loyal", "query": "vip", "description": "Same query"}`); got != "" {
		t.Errorf("a description has the notes %q", got)
	}
	got := notes("POST /audiences", `{"name": "loyal", "query": "not vip"}`)
	if want := "This affects what depends on loyal: 1 report, 1 dashboard and 1 live public link.\nThe scheduled report \"%E5%B8%B8%E5%AE%A2 <b>\""; !strings.HasPrefix(got, want) {
		t.Errorf("the notes are %q, want %q first", got, want)
	}
	for range 5 {
		s.toShare(t, strings.Repeat("长", 66), "count", "q=loyal")
	}
	if got := notes("DELETE /audiences?name=loyal", ""); len(got) > 2600 || !strings.Contains(got, "6 reports") || !strings.HasSuffix(got, "lists them all.") {
		t.Errorf("the notes on many reports are %q", got)
	}
	if found := decode[report.Dependents](t, s.call(t, "GET /dependents?name=loyal", ""), 200); len(found.Reports) != 6 || len(found.Links) != 1 {
		t.Errorf("what the deletion broke is %+v", found)
	}
}
