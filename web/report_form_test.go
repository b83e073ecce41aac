package web_test

import (
	"net/http/httptest"
	"net/url"
	"testing"

	"rollcall/service"
	"rollcall/service/report"
)

func TestAReportsFormFollowsAQuestionThatItHasNotChanged(t *testing.T) {
	t.Parallel()
	s, ctx := shop(t), t.Context()
	must(t, s.service.SaveAudience(ctx, service.Audience{Name: "old", Query: "vip"}))
	reports, forms := report.New(s.service), map[string]*httptest.ResponseRecorder{}
	same, changed := s.toShare(t, "Same", "count", "q=old").ID, s.toShare(t, "Changed", "count", "q=old").ID
	forms[same], forms[changed] = s.get(t, "/reports/"+same+"/edit"), s.get(t, "/reports/"+changed+"/edit?params=q%3Dall")
	must(t, reports.RenameAudience(ctx, "bo", "old", "renamed"))
	for id, want := range map[string]string{same: "q=renamed", changed: "q=all"} {
		refused := s.submit(t, forms[id], "main form", url.Values{"title": {"Mine"}})
		wantPage(t, refused, 409, nil)
		wantPage(t, s.submit(t, refused, "main form", url.Values{"replaces": {"2"}}), 303, nil)
		saved, err := reports.Get(ctx, id)
		if must(t, err); saved.Title != "Mine" || saved.Params != want {
			t.Errorf("%s asks %s, want %s", saved.Title, saved.Params, want)
		}
	}
}

func TestAReportsFormsLeaveOutWhatWasDeleted(t *testing.T) {
	t.Parallel()
	s := shop(t)
	subject := s.toShare(t, "Doomed", "count", "q=all")
	s.link(t, s.boardToShare(t, subject), `{}`)
	path := "/reports/" + subject.ID
	wantPage(t, s.press(t, path+"/place", "dashboard=gone"), 404, shown{"#dashboard option": "Public: Board"})

	form := s.get(t, path+"/edit")
	wantPage(t, s.press(t, path+"/delete", "x=1"), 303, nil)
	wantPage(t, s.submit(t, form, "main form", nil), 404, shown{"main form h2": "New report", "#public": ""})
}
