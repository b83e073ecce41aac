package web_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"rollcall/service"
	"rollcall/service/report"
)

func TestPagesAndTheAPISayWhatALiveLinkShows(t *testing.T) {
	t.Parallel()
	s := shop(t)
	shownReport, spare := s.toShare(t, "Shown", "count", "q=all"), s.toShare(t, "Spare", "count", "q=vip")
	board := s.boardToShare(t, shownReport)
	reportPath, sparePath, boardPath := "/reports/"+shownReport.ID, "/reports/"+spare.ID, "/dashboards/"+board.ID
	const ofBoard, throughBoard = "This dashboard is public", "a live link to “Board” sees it"
	warnings := map[string]string{
		boardPath: ofBoard, boardPath + "/edit": ofBoard, boardPath + "/delete": ofBoard,
		reportPath: throughBoard, reportPath + "/edit": throughBoard, reportPath + "/delete": throughBoard,
		sparePath + "/place": "sees this report as soon as you add it",
	}
	s.link(t, board, `{"frozen":true}`)
	s.link(t, board, `{"expires":"1d"}`)
	later := s.peer(t, service.Config{Now: func() time.Time { return now.AddDate(0, 0, 1) }})
	for target, warning := range warnings {
		wantShown(t, s.get(t, target), http.StatusOK, "#public", warning)
		if got := words(later.page(t, target, http.StatusOK).Find("#public")); got != "" {
			t.Errorf("with only a frozen and an expired link, %s says %q", target, got)
		}
	}
	s.walk(t, []step{
		{sparePath, "", 200, shown{"#public": ""}},
		{sparePath + "/place", "", 200, shown{"#dashboard option": "Public: Board"}},
		{"/dashboards", "", 200, shown{"#dashboards .badge": "Public"}},
	})
	arranged := s.press(t, boardPath+"/edit", "version=1&add=true&another="+spare.ID)
	wantShown(t, s.get(t, arranged.Header().Get("Location")), http.StatusOK, "#public", ofBoard)
	wantShown(t, s.press(t, reportPath+"/edit", "version=1&analysis=count&params=q%3Dall"), http.StatusBadRequest, "#public", throughBoard)

	notes := func(path, body string) string {
		return strings.Join(decode[struct{ Notes []string }](t, s.call(t, "PUT "+path, body), http.StatusOK).Notes, " ")
	}
	const question = `"title":"New","analysis":"count","params":"q=all"}`
	if got := notes(sparePath, `{"version":1,`+question); got != "" {
		t.Errorf("a private report has the note %q", got)
	}
	s.link(t, spare, `{}`)
	for _, c := range []struct{ path, body, want string }{
		{sparePath, `{"version":2,` + question, "This report is public: whoever has its live link"},
		{reportPath, `{"version":1,` + question, throughBoard},
		{boardPath, `{"version":1,"title":"Board"}`, ofBoard},
	} {
		if got := notes(c.path, c.body); !strings.Contains(got, c.want) {
			t.Errorf("the notes of %s are %q, want %q", c.path, got, c.want)
		}
	}
}

func TestADeletedReportLeavesItsLinksAndKeepsItsNumber(t *testing.T) {
	t.Parallel()
	s := shop(t)
	doomed := s.toShare(t, "Doomed", "count", "q=all")
	board := s.boardToShare(t, doomed, s.toShare(t, "Kept", "count", "q=vip"))
	links := []string{s.link(t, board, `{"frozen":true}`).path(), s.link(t, board, `{}`).path()}
	kept := s.get(t, links[0]+"/2.csv").Body.String()
	s.walk(t, []step{{"/reports/" + doomed.ID + "/delete", "x=1", 303, nil}})
	for _, path := range links {
		page := s.page(t, path, http.StatusOK)
		if titles := words(page.Find(".tile > header h2")); titles != "Kept" || page.Find("a[href='"+path+"/2.csv']").Length() != 1 {
			t.Errorf("%s shows %q, want only Kept, with 2.csv", path, titles)
		}
		for file, status := range map[string]int{"/1.csv": 404, "/1.xlsx": 404, "/2.xlsx": 200} {
			if got := s.get(t, path+file).Code; got != status {
				t.Errorf("%s has the status %d, want %d", file, got, status)
			}
		}
		if got := s.get(t, path+"/2.csv").Body.String(); got != kept {
			t.Errorf("2.csv is %q, and was %q", got, kept)
		}
	}
}

func TestLinksAreListedUnderPresentTitles(t *testing.T) {
	t.Parallel()
	s := shop(t)
	subject := s.toShare(t, "Old", "count", "q=all")
	s.link(t, subject, `{"frozen":true}`)
	s.link(t, subject, `{}`)
	expectAnswer(t, s.call(t, "PUT /reports/"+subject.ID, `{"version":1,"title":"New","analysis":"count","params":"q=all"}`), `{"id":`)
	s.link(t, subject, `{"frozen":true}`)
	const frozen = "Visitors see the title that it had when it was frozen: “Old”."
	s.walk(t, []step{
		{"/share", "", 200, shown{"#links h3": "New | New | New", ".frozen-title": frozen}},
		{"/share?kind=report&id=" + subject.ID, "", 200, shown{".frozen-title": frozen}},
	})
	var titles, frozenTitles string
	for _, link := range decode[struct{ Links []report.Link }](t, s.call(t, "GET /links", ""), http.StatusOK).Links {
		titles, frozenTitles = titles+link.Title, frozenTitles+link.FrozenTitle
	}
	if titles != "NewNewNew" || frozenTitles != "Old" {
		t.Errorf("the API has the titles %s and the frozen titles %s", titles, frozenTitles)
	}
}

func TestAPasswordIsAskedAgainAfterTwelveHours(t *testing.T) {
	t.Parallel()
	s := shop(t)
	path := s.link(t, s.toShare(t, "Sign-ins", "count", "q=signin"), `{"password":"open sesame"}`).path()
	cookie, err := http.ParseSetCookie(s.press(t, path, "password=open+sesame").Header().Get("Set-Cookie"))
	must(t, err)
	if cookie.MaxAge != 12*60*60 {
		t.Errorf("the cookie lasts %d seconds", cookie.MaxAge)
	}
	for after, status := range map[time.Duration]int{12*time.Hour - time.Second: http.StatusOK, 12 * time.Hour: http.StatusUnauthorized} {
		later := s.peer(t, service.Config{Now: func() time.Time { return now.Add(after) }})
		for _, target := range []string{path, path + "/1.csv"} {
			r := request(t, http.MethodGet, target, nil)
			r.AddCookie(cookie)
			if got := later.send(r).Code; got != status {
				t.Errorf("after %s, %s has the status %d, want %d", after, target, got, status)
			}
		}
	}
}

func TestARefusedLinkDoesNotLoseItsPasswordUnseen(t *testing.T) {
	t.Parallel()
	s := shop(t)
	page := "/share?kind=report&id=" + s.toShare(t, "Sign-ins", "count", "q=signin").ID
	s.walk(t, []step{
		{page, "password=open+sesame&expires=soon", 400, shown{"#password": "", "[name=had_password]": "true", "#retype": "Type the password again."}},
		{page, "had_password=true", 400, shown{"[name=had_password]": "", ".blank h2": "No links yet"}},
		{page, "had_password=true&password=open+sesame", 303, shown{"#links .badge": "live | password"}},
	})
}
