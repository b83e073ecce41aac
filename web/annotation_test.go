package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/report"
)

func (s *site) annotate(t *testing.T, day, text string) report.Annotation {
	t.Helper()
	return decode[report.Annotation](t, s.call(t, "POST /annotations", fmt.Sprintf(`{"day":%q,"text":%q}`, day, text)), http.StatusOK)
}

func TestAnnotationsThroughTheAPI(t *testing.T) {
	t.Parallel()
	s := shop(t)
	expectAnswer(t, s.call(t, "GET /annotations", ""), `{"annotations":[]}`)
	id := s.annotate(t, "2037-12-01", "5.1 released").ID
	one := `{"id":"` + id + `","day":"2037-12-01","last_day":"2037-12-01","text":"5.1 released","version":1,`
	for _, c := range [][3]string{
		{"POST /annotations", `{"day":"2037-12-01","text":"5.1 released"}`, one},
		{"GET /annotations/" + id, "", one},
		{"GET /annotations?to=2037-12-01", "", `{"annotations":[` + one},
		{"GET /annotations?from=2037-12-02", "", `{"annotations":[]}`},
		{"PUT /annotations/" + id, `{"version":1,"day":"2037-12-01","last_day":"today","text":"sale"}`, `{"id":"` + id + `","day":"2037-12-01","last_day":"2037-12-10"`},
	} {
		expectAnswer(t, s.call(t, c[0], c[1]), c[2])
	}
	for _, c := range []struct {
		line, body, field string
		status            int
	}{
		{"POST /annotations", `{"text":"a"}`, "day", 400},
		{"POST /annotations", `{"day":"today"}`, "text", 400},
		{"GET /annotations?to=soon", "", "to", 400},
		{"PUT /annotations/" + id, `{"day":"today","text":"a"}`, "version", 400},
		{"PUT /annotations/" + id, `{"version":1,"day":"today","text":"a"}`, "version", 409},
	} {
		if got := failure(t, s.call(t, c.line, c.body), c.status); got.Field != c.field {
			t.Errorf("%s %s blames %q: %s", c.line, c.body, got.Field, got.Message)
		}
	}
	expectAnswer(t, s.call(t, "DELETE /annotations/"+id, ""), "")
	failure(t, s.call(t, "GET /annotations/"+id, ""), http.StatusNotFound)
}

const markedUpNote = `</title></svg><b id="typed">5.1`

func TestEveryChartOverTimeHasTheNotesOfItsDays(t *testing.T) {
	t.Parallel()
	s := shop(t)
	must(t, s.service.Configure(t.Context(), "open", service.NameSettings{Hourly: new(true)}))
	s.record(t, "open", "2037-12-08T10:00:00+08:00", "1")
	s.annotate(t, "2037-12-08", markedUpNote)
	s.annotate(t, "2036-01-01", "long ago")
	noted := shown{".annotations bdi": markedUpNote, ".note-flag title": "8 Dec 2037: " + markedUpNote, "#typed": ""}
	board := s.boardToShare(t, s.toShare(t, "Daily", "trend", "q=signin"), s.toShare(t, "Count", "count", "q=signin"))
	s.play(t, []scenario{
		{"days", "/trend?q=signin", 200, noted},
		{"hours", "/trend?q=open&unit=hour&from=2037-12-08&to=2037-12-09", 200, noted},
		{"weeks", "/trend?q=signin&unit=week", 200, noted},
		{"months", "/trend?q=signin&unit=month", 200, noted},
		{"overview", "/overview?q=signin", 200, noted},
		{"lifecycle", "/lifecycle?q=signin", 200, noted},
		{"retention as lines", "/retention?start=register&return=signin&show=lines", 200, noted},
		{"a tile", "/dashboards/" + board.ID, 200, noted},
		{"a report", "/reports/" + s.toShare(t, "Users", "overview", "q=signin").ID, 200, noted},
		{"a backtest", "/alerts/new?metric=users(signin)&when=below&threshold=3", 200, noted},
		{"an earlier range", "/trend?q=signin&from=2037-12-09&compare=previous", 200, shown{".note-flag.of-earlier title": "8 Dec 2037, in the earlier period: " + markedUpNote}},
		{"an overview's", "/overview?q=signin&from=2037-12-09&compare=previous", 200, shown{".note-flag.of-earlier title": "8 Dec 2037, in the earlier period: " + markedUpNote}},
		{"other days", "/trend?q=signin&from=2037-12-09", 200, shown{".annotations": "Add a note", ".note-flag": ""}},
		{"an axis that is not time", "/retention?start=register&return=signin", 200, shown{".annotations": ""}},
		{"the list", "/annotations", 200, shown{".card-head h2": "2 annotations", "#annotations bdi": markedUpNote + " | long ago", "#typed": ""}},
	})
}

func TestAnnotationsAreKeptOnTheirPage(t *testing.T) {
	t.Parallel()
	s := newTeam(t, account.Editor, account.Viewer)
	editor, viewer := s.login(t, account.Editor), s.login(t, account.Viewer)
	const chart = "/trend?q=signin&from=2037-12-07"
	link := func(from, selector string) string {
		return documentOf(t, s.expect(t, 200, editor, "GET", from, nil)).Find(selector).AttrOr("href", "")
	}
	post := func(status int, target, form string, want shown) string {
		t.Helper()
		fields, _ := url.ParseQuery(form)
		answer := s.expect(t, status, editor, "POST", target, fields)
		wantAll(t, answer, want)
		return answer.Header().Get("Location")
	}
	list := link(chart, ".to-notes")
	post(400, list, "day=soon&text=Sale", shown{"#day-mistake": "soon", "#text": "Sale"})
	post(400, list, "day=today&last_day=yesterday&text=Sale", shown{"#last_day-mistake": "after it ends"})
	for target, want := range map[string]string{list: chart, "/annotations": "/annotations", "/annotations?back=//elsewhere.example": "/"} {
		if got := post(303, target, "day=2037-12-08&text=Sale", nil); got != want {
			t.Errorf("adding at %s leads to %s, want %s", target, got, want)
		}
	}
	wantAll(t, s.expect(t, 200, viewer, "GET", chart, nil), shown{".annotations bdi": "Sale", ".to-notes": "All notes"})
	wantAll(t, s.expect(t, 200, viewer, "GET", list, nil), shown{"main h2": "1 annotation", "#add": "", "#annotations a": ""})

	edit := link(list, "[aria-label='Edit Sale']")
	post(303, edit, "version=1&day=2037-12-08&text=Big+sale", nil)
	post(409, edit, "version=1&day=2037-12-09&text=Sale", shown{"main h2": "Big sale", "#day": "2037-12-09", "[name=version]": "2"})
	if got := post(303, link(list, "[aria-label='Delete Big sale']"), "", nil); link(got, "#back") != chart {
		t.Errorf("deleting leads to %s, which has no way back to the chart", got)
	}
	wantAll(t, s.expect(t, 200, viewer, "GET", chart, nil), shown{".annotations": ""})
}

func TestALinkShowsOnlyTheNotesThatItShould(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.annotate(t, "2037-12-08", "on-the-chart")
	s.annotate(t, "2037-11-01", "off-the-chart")
	daily := s.toShare(t, "Daily", "trend", "q=signin&from=2037-12-07")
	board := s.boardToShare(t, daily, s.toShare(t, "Count", "count", "q=signin&from=2037-10-01"))
	for _, subject := range []report.Subject{daily, board} {
		for _, body := range []string{`{"annotations":true}`, `{}`, `{"annotations":true,"frozen":true}`, `{"frozen":true}`} {
			path := s.link(t, subject, body).path()
			book, err := excelize.OpenReader(s.get(t, path+"/1.xlsx").Body)
			must(t, err)
			files := []string{s.get(t, path+"/1.csv").Body.String()}
			for _, sheet := range book.GetSheetList() {
				rows, err := book.GetRows(sheet)
				must(t, err)
				files = append(files, fmt.Sprint(rows))
			}
			if all := strings.Join(files, "\n"); strings.Contains(all, "the-chart") || !strings.Contains(files[0], "2037-12-08") {
				t.Errorf("the files of a %s's link %s have:\n%s", subject.Kind, body, all)
			}
			page := s.get(t, path+"?annotations=true").Body.String()
			for text, want := range map[string]bool{"on-the-chart": strings.Contains(body, "annotations"), "off-the-chart": false, "/annotations?": false} {
				if strings.Contains(page, text) != want {
					t.Errorf("a %s's link %s has %s: %t", subject.Kind, body, text, !want)
				}
			}
		}
	}
}
