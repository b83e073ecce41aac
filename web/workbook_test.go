package web_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"rollcall/service"
)

// readElsewhere opens a workbook with openpyxl, which shares no code with its writer.
func readElsewhere(t *testing.T, workbook []byte) (sheets map[string][][]string) {
	t.Helper()
	var failures []string
	for _, python := range []string{"/usr/bin/python3", "python3"} { // Debian's package is only for the first
		reader := exec.CommandContext(t.Context(), python, "testdata/read_workbook.py")
		reader.Stdin = bytes.NewReader(workbook)
		out, err := reader.CombinedOutput()
		if err == nil {
			must(t, json.Unmarshal(out, &sheets))
			return sheets
		}
		failures = append(failures, fmt.Sprintf("%s: %v: %s", python, err, out))
	}
	t.Fatalf("openpyxl, which make programs installs, did not read the workbook:\n%s", strings.Join(failures, "\n"))
	return nil
}

// sheetsOf gives the first sheet's values, and the second sheet as lines.
func sheetsOf(t *testing.T, answer *httptest.ResponseRecorder) (rows [][]string, about string) {
	t.Helper()
	if answer.Code != http.StatusOK || !strings.HasSuffix(answer.Header().Get("Content-Disposition"), `.xlsx"`) {
		t.Fatalf("status %d with the headers %v: %.200s", answer.Code, answer.Header(), answer.Body)
	}
	file, err := excelize.OpenReader(answer.Body)
	must(t, err)
	defer file.Close()
	rows, err = file.GetRows(file.GetSheetName(0), excelize.Options{RawCellValue: true})
	must(t, err)
	items, err := file.GetRows("about")
	must(t, err)
	for _, item := range items {
		about += strings.Join(item, ": ") + "\n"
	}
	return rows, about
}

func (s *site) giveTag(t *testing.T, tag string, users ...service.UserID) {
	t.Helper()
	for part := range slices.Chunk(users, service.MaxBatch) {
		_, err := s.service.ChangeTag(t.Context(), service.TagChange{Tag: tag, Add: part})
		must(t, err)
	}
}

func TestAWorkbookKeepsIDsForOtherProgramsAndForTheImporter(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	ids := []service.UserID{
		"42", "007", "+8613800138000", "=1+1", "1234567890123456789", "1e+5", "1.0", "2037-12-01", " ann ", "'+1", `="7"`, "#N/A", "１２",
		"<b>&", "_x0041_", "_x0041_x0042_", "_x005F_", "a\uFFFFb", "😀", "user_id", "合计",
	}
	want := [][]string{{"s @ user_id"}}
	for _, id := range ids {
		s.giveTag(t, "odd", id)
		want = append(want, []string{"s @ " + string(id)})
	}
	workbook := s.get(t, s.onward(t, "/members?q=odd&limit=1", ".downloads a:contains(Excel)")).Body.Bytes()
	if diff := cmp.Diff(want, readElsewhere(t, workbook)["members"]); diff != "" {
		t.Error(diff)
	}
	s.runImport(t, s.upload(t, string(workbook)), "into=tag&tag=again")
	if got, want := s.get(t, "/api/v1/members?q=again&format=txt").Body.String(), s.get(t, "/api/v1/members?q=odd&format=txt").Body.String(); got != want {
		t.Errorf("the workbook was imported as %q, want %q", got, want)
	}
}

func TestAWorkbookHasNumbersAndItsQuestion(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.evict(t, "*:day:2037-12-08:signin")
	sheets := readElsewhere(t, s.get(t, "/api/v1/breakdown?q=register&by=city&where=vip&from=2037-12-07&to=2037-12-07&format=xlsx").Body.Bytes())
	if got, want := sheets["breakdown"][1][1:], []string{"n #,##0 1", "n 0.0% 0.5", "s @ complete"}; !slices.Equal(got, want) {
		t.Errorf("the first value has %q, want %q", got, want)
	}
	if rows, _ := sheetsOf(t, s.get(t, "/api/v1/trend?q=signin&from=2037-12-08&to=2037-12-08&format=xlsx")); !slices.Equal(rows[1], []string{"2037-12-08", "", "missing"}) {
		t.Errorf("a day that is lost has %q, want no count", rows[1])
	}
	about := strings.ReplaceAll(fmt.Sprint(sheets["about"]), "s @ ", "")
	for _, item := range []string{"[query register]", "[where vip]", "[first day 2037-12-07]", "[time zone Asia/Shanghai]", "[note "} {
		if !strings.Contains(about, item) {
			t.Errorf("the second sheet lacks %s: %s", item, about)
		}
	}
}

// to15Digits compares cells as a spreadsheet holds them.
var to15Digits = cmp.Comparer(func(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	return a == b || errA == nil && errB == nil && math.Abs(x-y) < 1e-14
})

func TestEveryAnalysisHasTheSameTableInBothFiles(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.recordOrders(t)
	for _, analysis := range service.Analyses() {
		target := "/api/v1/" + analysis.Name + "?" + sampleParams(analysis).Encode()
		want, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(s.get(t, target+"&format=csv").Body.String(), "\uFEFF"))).ReadAll()
		must(t, err)
		got, about := sheetsOf(t, s.get(t, target+"&format=xlsx"))
		for i := range got {
			got[i] = append(got[i], make([]string, len(got[0])-len(got[i]))...)
		}
		if diff := cmp.Diff(want, got, to15Digits); diff != "" || !strings.HasPrefix(about, "analysis: "+analysis.Name) {
			t.Errorf("%s is about %q, and differs:\n%s", analysis.Name, about, diff)
		}
	}
}

func TestSavedAnswersAreWorkbooksAndVisitorsGetNoNotes(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.evict(t, "*:day:2037-12-08:signin")
	const params = "q=signin&where=vip&from=2037-12-07&to=2037-12-09"
	saved, subject := "/reports/"+s.keepQuestion(t, "Ours", "count", params), s.toShare(t, "Ours", "count", params)
	s.runTomorrow(t)
	board := s.boardToShare(t, subject)
	const question = "report: Ours\nanalysis: count\nquery: signin\nfrom: 2037-12-07\nto: 2037-12-09\nwhere: vip\n" +
		"first day: 2037-12-07\nlast day: 2037-12-09\ntags and values as of: %s\ntime zone: Asia/Shanghai\nstate: partial\n"
	const today, tomorrow = "2037-12-10", "2037-12-11"
	for _, c := range []struct {
		page, answeredOn string
		hasNotes         bool
	}{
		{saved, today, true}, {saved + "/runs/" + firstRun, tomorrow, true}, {"/dashboards/" + board.ID, today, true},
		{s.link(t, subject, `{}`).path(), today, false}, {s.link(t, board, `{"frozen":true}`).path(), today, false},
	} {
		rows, about := sheetsOf(t, s.get(t, s.page(t, c.page, http.StatusOK).Find("a.xlsx").AttrOr("href", "/none")))
		if notes, asked := strings.CutPrefix(about, fmt.Sprintf(question, c.answeredOn)); rows[1][0] != "2" || !asked || (notes != "") != c.hasNotes {
			t.Errorf("%s has the rows %q about\n%s", c.page, rows, about)
		}
	}
}

func TestMembersThatOverfillASheetAreRefusedAtOnce(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	must(t, s.redis.Client.Set(t.Context(), "crowd", strings.Repeat("\xff", 1<<20/8), 0).Err())
	_, err := s.service.Attach(t.Context(), service.Attachment{Name: "crowd", Pattern: "crowd"})
	must(t, err)
	const cause = "more than the 1,048,575 users that an Excel sheet holds"
	if got := failure(t, s.get(t, "/api/v1/members?q=crowd&format=xlsx"), http.StatusBadRequest); !strings.Contains(got.Message, cause) {
		t.Errorf("the refusal is %q", got.Message)
	}
	wantShown(t, s.get(t, "/members?q=crowd"), http.StatusOK, ".downloads .refused", cause)
	wantShown(t, s.get(t, "/members?q=crowd+and+id+in+1..2000000"), http.StatusOK, ".downloads a", "Excel")
}

func TestCSVIsWarnedOfWhereItChangesAnID(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.giveTag(t, "plain", "1", "4000000000", "13800138000", "ann")
	s.giveTag(t, "phones", "1", "ann", "+8613800138000")
	many := make([]service.UserID, 20_001)
	for i := range many {
		many[i] = service.UserID(fmt.Sprint("u", i))
	}
	s.giveTag(t, "many", many...)
	for tag, want := range map[string]string{"plain": "", "phones": `changes ids such as "+8613800138000"`, "many": "These ids are text."} {
		got := words(s.page(t, "/members?limit=1&q="+tag, http.StatusOK).Find("#csv-warning"))
		header := s.send(request(t, http.MethodHead, "/api/v1/members?format=csv&q="+tag, nil)).Header().Get("Rollcall-Warning")
		if !strings.Contains(got, want) || (got == "") != (want == "") || (header == "") != (want == "") {
			t.Errorf("for %s the page says %q and the API %q, want %q", tag, got, header, want)
		}
	}
}
