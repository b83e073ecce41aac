package web_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/simplifiedchinese"

	"rollcall/upload"
)

const signinLog = "user_id,date,event,city\n1,2037/12/7 9:50,signin,北京\n2,2037/12/7,signin,上海\n1,2037/12/8,signin,北京\n"

func fileForm(t *testing.T, name, content string) (body *bytes.Buffer, contentType string) {
	t.Helper()
	body = new(bytes.Buffer)
	form := multipart.NewWriter(body)
	part, err := form.CreateFormFile("file", name)
	must(t, err)
	_, err = io.WriteString(part, content)
	must(t, err)
	must(t, form.Close())
	return body, form.FormDataContentType()
}

func uploadRequest(t *testing.T, name, content string) *http.Request {
	body, contentType := fileForm(t, name, content)
	r := request(t, http.MethodPost, "/import", body)
	r.Header.Set("Content-Type", contentType)
	return r
}

// upload returns the path of the file's preview.
func (s *site) upload(t *testing.T, content string) string {
	t.Helper()
	answer := s.send(uploadRequest(t, "<b>log.csv", content))
	if answer.Code != http.StatusSeeOther {
		t.Fatalf("the upload has status %d: %s", answer.Code, answer.Body)
	}
	return answer.Header().Get("Location")
}

func (s *site) press(t *testing.T, target, form string) *httptest.ResponseRecorder {
	r := request(t, http.MethodPost, target, strings.NewReader(form))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return s.send(r)
}

// runImport presses Import, and reloads for as long as a browser is told to.
func (s *site) runImport(t *testing.T, path, form string) {
	t.Helper()
	if answer := s.press(t, path, form); answer.Code != http.StatusSeeOther {
		t.Fatalf("the import has status %d: %s", answer.Code, answer.Body)
	}
	for s.get(t, path).Header().Get("Refresh") != "" {
		must(t, t.Context().Err())
	}
}

func wantShown(t *testing.T, answer *httptest.ResponseRecorder, status int, selector, text string) {
	t.Helper()
	page, err := goquery.NewDocumentFromReader(answer.Body)
	must(t, err)
	if got := words(page.Find(selector)); answer.Code != status || !strings.Contains(got, text) {
		t.Errorf("status %d and %s shows %q, want %d and %q", answer.Code, selector, got, status, text)
	}
}

func TestImportPreviewFollowsTheChoices(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	log, open := s.upload(t, signinLog), s.upload(t, "uid;date\n007;03/04/2037\n")
	const read = "#sample tbody tr:first-child .read"
	s.play(t, []scenario{
		{"automatic", log, 200, shown{
			read: "1 | 2037-12-07 09:50:00 | signin", "#user-column [selected]": "Automatic: user_id", "[role=alert]": "",
			"form > .card:nth-child(2) .card-head p": "The file has 3 rows for 2 users, 7 – 8 Dec 2037.", "form > .card:first-child h2": "<b>log.csv",
		}},
		{"another column", log + "?user-column=4", 200, shown{read: "北京 | 2037-12-07 09:50:00 | signin"}},
		{"an unseen field does not count", log + "?into=event&event=open&tag=vip&event-column=3", 200, shown{read: "1 | 2037-12-07 09:50:00 | open"}},
		{"day first", open + "?into=event&event=open&date-order=dmy", 200, shown{read: "007 | 2037-04-03 | open"}},
		{"month first", open + "?into=event&event=open&date-order=mdy", 200, shown{read: "007 | 2037-03-04 | open"}},
		{"one day", s.upload(t, "5\n6\n") + "?into=event&event=open&date=yesterday", 200, shown{read: "5 | 2037-12-09 | open"}},
		{"the list", "/import", 200, shown{"#uploads tr:last-child td:nth-child(3)": "Not imported yet"}},
		{"an unknown id", "/import/nothing", 404, nil},
		{"nothing is written", "/", 200, shown{"#ways a[href='/import']": "Upload it here"}},
	})
}

func twoSheets(t *testing.T) string {
	book := excelize.NewFile()
	_, err := book.NewSheet("二月")
	must(t, err)
	for i, sheet := range book.GetSheetList() {
		must(t, book.SetSheetRow(sheet, "A1", &[]string{"uid", "date", "event"}))
		must(t, book.SetSheetRow(sheet, "A2", &[]string{fmt.Sprint(i + 1), "2037-12-07", "open"}))
	}
	content, err := book.WriteToBuffer()
	must(t, err)
	return content.String()
}

func TestImportQuestionsStandBesideTheirControl(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	gbk, err := simplifiedchinese.GBK.NewEncoder().String("用户ID,日期,事件\n1,2037-12-07,登录\n")
	must(t, err)
	const first = "1 | 2037/12/7 9:50 | signin | 北京"
	for _, c := range []struct{ file, form, field, says, cells, settled string }{
		{gbk, "", "encoding", "such as GBK", "1 | 2037-12-07 | 登录", "encoding=gbk"},
		{"uid,date,event\n1,2037-12-07,caf\xe9\n", "", "encoding", "line 2", "1 | 2037-12-07 | café", "encoding=windows-1252"},
		{twoSheets(t), "", "sheet", "choose one here", "1 | 2037-12-07 | open", "sheet=二月"},
		{"uid,date\n1,2037-12-07\n", "", "event", "what these users did", "1 | 2037-12-07", "into=event&event=a"},
		{"uid,date\n1,2037-12-07\n", "into=events", "event-column", "choose it here", "1 | 2037-12-07", "into=tag&tag=a"},
		{"who,date,event\n1,2037-12-07,a\n", "", "user-column", "choose it here", "1 | 2037-12-07 | a", "user-column=1"},
		{"uid,uid,date,event\n1,2,2037-12-07,a\n", "", "user-column", "choose one here", "1 | 2 | 2037-12-07 | a", "user-column=2"},
		{"uid,event\n1,a\n", "", "time-column", "one day for all rows", "1 | a", "date=today"},
		{"uid,date,event\n1,03/04/2037,a\n", "", "date-order", "“Day, month, year” if it is 3 April 2037", "1 | 03/04/2037 | a", "date-order=dmy"},
		{"uid,event\n1,a\n", "date=soon", "date", "must be one day", "1 | a", "date=today"},
		{"1,a\n", "into=dimensions&user-column=1&dimension=2", "dimension", "type a name", "1 | a", "into=dimensions&user-column=1&dimension=2&name[2]=plan"},
		{signinLog, "date=today", "date", "leave it empty", first, ""},
		{signinLog, "date=today&time-column=2", "date", "clear it", first, ""},
		{signinLog, "into=tag", "tag", "name the tag", first, "into=tag&tag=vip"},
		{signinLog, "into=dimensions&dimension=4", "into", "has a column of events", first, "dimension=4"},
		{signinLog, "user-column=9", "user-column", "has no column", first, ""},
		{signinLog, "delimiter=ab", "delimiter", "cannot separate", first, "delimiter=,"},
	} {
		t.Run(c.field+" "+c.form, func(t *testing.T) {
			path := s.upload(t, c.file)
			defer s.press(t, path+"/remove", "")
			page := s.page(t, path+"?"+c.form, 200)
			if says := words(page.Find("#" + c.field + "-mistake")); !strings.Contains(says, c.says) || strings.Contains(says, "--") {
				t.Errorf("the control says %q, want %q and no flag; the page says %q", says, c.says, words(page.Find("[role=alert]")))
			}
			if got := words(page.Find("#sample tbody tr:first-child .cell")); got != c.cells {
				t.Errorf("the first row is %q, want %q", got, c.cells)
			}
			wantShown(t, s.press(t, path, c.form), 400, "#"+c.field+"-mistake", c.says)
			if says := words(s.page(t, path+"?"+c.settled, 200).Find("[role=alert]")); says != "" {
				t.Errorf("with %s the page still says %q", c.settled, says)
			}
		})
	}
}

func TestImportEndsWithASummary(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	path := s.upload(t, signinLog)
	s.runImport(t, path, "dimension=4&name[4]=town&dry-run=true")
	s.runImport(t, path, "into=tag&tag=twice")
	links := s.page(t, path, 200).Find("#imported a")
	s.play(t, []scenario{
		{"summary", path, 200, shown{"#summary td": "3 | 2 | 2037-12-07 | 2037-12-08 | signin | town | user | time | event | dimension"}},
		{"overview", links.Eq(0).AttrOr("href", ""), 200, shown{"#range-users strong": "2 users"}},
		{"retention", links.Eq(1).AttrOr("href", ""), 200, shown{"[data-period='2037-12-07'] .count": "2 | 1"}},
		{"breakdown", links.Eq(2).AttrOr("href", ""), 200, shown{"h1": "Breakdown", "[role=alert]": ""}},
		{"a second press imports nothing", "/audience?q=twice", 400, nil},
	})
}

func TestImportRefusedBeyondThePreviewWritesNothing(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	path := s.upload(t, "uid,date\n"+strings.Repeat("1,2037-12-07\n", 25_000)+"2,2037-02-30\n")
	const bad = `25002 | 2 (date) | "2037-02-30" is not a day of the calendar`
	s.runImport(t, path, "into=event&event=open")
	s.play(t, []scenario{
		{"preview", path, 200, shown{"#ending": "The file was not imported, and nothing was written.", "#event": "open", "#bad-rows tbody tr > *": bad}},
		{"store", "/", 200, shown{"h2": "No events yet"}},
	})
	wantShown(t, s.get(t, path), 200, "[role=alert]", "tick “Skip bad rows”")
	s.runImport(t, path, "into=event&event=open&skip-bad-rows=true")
	s.play(t, []scenario{{"skipped", path, 200, shown{
		".answer": "Imported 25,000 rows for 1 user, 7 Dec 2037. Skipped 1 bad row.", "#bad-rows tbody tr > *": bad,
	}}})
}

func TestUploadLimits(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	huge, cut := uploadRequest(t, "a.csv", signinLog), uploadRequest(t, "a.csv", signinLog)
	huge.ContentLength = 2 * upload.MaxBytes
	cut.Body = io.NopCloser(io.LimitReader(cut.Body, cut.ContentLength-80))
	wantShown(t, s.send(huge), 413, "#file-mistake", "larger than 1.0 GB")
	wantShown(t, s.send(cut), 400, "#file-mistake", "broke off")
	wantShown(t, s.send(uploadRequest(t, "a.csv", "")), 400, "#file-mistake", "empty")
	wantShown(t, s.send(uploadRequest(t, "", "")), 400, "#file-mistake", "no file")
	wantShown(t, s.press(t, "/import", "file=a"), 400, "#file-mistake", "no file")

	var path string
	for range upload.MaxHeld {
		path = s.upload(t, signinLog)
	}
	wantShown(t, s.send(uploadRequest(t, "a.csv", signinLog)), 409, "#file-mistake", "10 files are waiting")
	s.runImport(t, path, "")
	s.upload(t, signinLog)
	s.page(t, path, 404)
}

func TestUploadOutlastsTheServersDeadlines(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			_ = http.NewResponseController(w).SetReadDeadline(time.Unix(1, 0))
			_ = http.NewResponseController(w).SetWriteDeadline(time.Unix(1, 0))
		}
		s.ServeHTTP(w, r)
	}))
	defer server.Close()
	body, contentType := fileForm(t, "a.csv", strings.Repeat(signinLog, 1000))
	answer, err := server.Client().Post(server.URL+"/import", contentType, body)
	must(t, err)
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK || !strings.HasPrefix(answer.Request.URL.Path, "/import/") {
		t.Errorf("the upload ended at %s with %s", answer.Request.URL, answer.Status)
	}
}

func TestUploadsEndWithTheServer(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	path := s.upload(t, signinLog)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	stop()
	must(t, s.Serve(ctx, listener))
	s.page(t, path, 404)
}
