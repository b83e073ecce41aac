package web_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"rollcall/internal/cli"
)

// workbookWithRemarks has a sheet of events beside one that is no table.
func workbookWithRemarks(t *testing.T) string {
	book := excelize.NewFile()
	_, err := book.NewSheet("Remarks")
	must(t, err)
	must(t, book.SetSheetRow("Sheet1", "A1", &[]string{"uid", "date", "event"}))
	must(t, book.SetSheetRow("Sheet1", "A2", &[]string{"1", "2025-12-07", "open"}))
	must(t, book.SetSheetRow("Remarks", "A1", &[]string{"Exported on Monday"}))
	content, err := book.WriteToBuffer()
	must(t, err)
	return content.String()
}

// The importer's advice names flags on the command line, and controls on the page.
func TestImportAdviceIsWordedForThePageAndForTheCommand(t *testing.T) {
	t.Parallel()
	const (
		log       = "uid,date,event\n1,2025-12-07,open\n"
		anonymous = "uid,device_id,date,event\n,d1,2025-12-07,open\n"
		openOrder = "1,03/04/2025,open\n"
	)
	s := emptySite(t)
	var said strings.Builder
	for _, c := range []struct {
		name, file string
		// options are given to the command as flags, and to the page beside into.
		options, into string
		// pressed says that the page is read after an import, and not as a preview.
		pressed bool
	}{
		{name: "no event", file: "uid,date\n1,2025-12-07\n", into: "events"},
		{name: "no dates", file: "uid,event\n1,open\n"},
		{name: "no users", file: "who,date,event\n1,2025-12-07,open\n"},
		{name: "nothing known", file: "a,b\nx,y\n", options: "header=yes", into: "events"},
		{name: "two user columns", file: "uid,uid,date,event\n1,2,2025-12-07,open\n"},
		{name: "two time columns", file: "uid,date,date,event\n1,2025-12-07,2025-12-07,open\n"},
		{name: "a dimension without a name", file: "1,a\n", options: "user-column=1&dimension=2", into: "dimensions"},
		{name: "a day and a time column", file: log, options: "date=today&time-column=2"},
		{name: "a day for a file with times", file: log, options: "date=today"},
		{name: "no such day", file: "uid,event\n1,open\n", options: "date=soon"},
		{name: "no such order", file: log, options: "date-order=dym"},
		{name: "no such answer", file: log, options: "header=maybe"},
		{name: "no such column", file: log, options: "event-column=what"},
		{name: "no such key", file: `{"uid":1,"date":"2025-12-07","event":"open"}` + "\n" + strings.Repeat(`{"uid":2,"date":"2025-12-07","event":"open"}`+"\n", 200), options: "dimension=city"},
		{name: "no such zone", file: log, options: "file-timezone=Mars"},
		{name: "no such sheet", file: twoSheets(t), options: "sheet=March"},
		{name: "an open order", file: "uid,date,event\n1,03/04/05,open\n"},
		{name: "an open order in a long file", file: "uid,date,event\n" + strings.Repeat(openOrder, 20_001)},
		{name: "an open order in all of a long file", file: "uid,date,event\n" + strings.Repeat(openOrder, 20_001), pressed: true},
		{name: "two orders", file: "uid,date,event\n1,13/04/2025,open\n1,04/13/2025,open\n"},
		{name: "not UTF-8", file: "uid,date,event\n1,2025-12-07,caf\xe9\n"},
		{name: "not GBK", file: "uid,date,event\n1,2025-12-07,a\xff\n", options: "encoding=gbk"},
		{name: "not text", file: "ab\x00\x00\x00cd\x01\x02\n"},
		{name: "a bad row", file: log + "2,soon,open\n", pressed: true},
		{name: "a bad row in a dry run", file: log + "2,soon,open\n", options: "dry-run=true"},
		{name: "an unknown header", file: "Customer number\n1001\n1002\n", options: "tag=vip", into: "tag"},
		{name: "a doubtful first row", file: "abc\n1001\n1002\n", options: "tag=vip", into: "tag"},
		{name: "only anonymous rows", file: anonymous},
		{name: "some anonymous rows", file: anonymous + "1,d2,2025-12-07,open\n", pressed: true},
		{name: "skipped anonymous rows", file: anonymous + "1,d2,2025-12-07,open\n", options: "skip-bad-rows=true", pressed: true},
		{name: "two ids of a person", file: "user_id,customer_id,date,event\n1,2,2025-12-07,open\n"},
		{name: "an unknown zone in a row", file: log + "2,2025-12-07 09:50:00 CST,open\n", options: "skip-bad-rows=true"},
		{name: "an unknown zone in every row", file: "uid,date,event\n2,2025-12-07 09:50:00 CST,open\n"},
		{name: "two sheets", file: twoSheets(t)},
		{name: "a sheet of a text file", file: log, options: "sheet=1"},
		{name: "a sheet that is passed over", file: workbookWithRemarks(t)},
	} {
		path, form := s.upload(t, c.file), c.options+"&into="+c.into
		target := path + "?" + form
		if c.pressed {
			s.runImport(t, path, form)
			target = path
		}
		page := words(s.page(t, target, 200).Find("[role=alert], .notes li, #bad-rows td:last-child"))
		s.press(t, path+"/remove", "")

		args := []string{"import", "-", "--redis", s.redis.URL, "--prefix", "command", "--timezone", "UTC"}
		for option := range strings.FieldsFuncSeq(c.options, func(r rune) bool { return r == '&' }) {
			args = append(args, "--"+option)
		}
		var stdout, stderr strings.Builder
		cli.Main(args, strings.NewReader(c.file), &stdout, &stderr)
		command := strings.ReplaceAll(strings.TrimSpace(stderr.String()), "\n", " | ")
		fmt.Fprintf(&said, "# %s\npage:    %s\ncommand: %s\n\n", c.name, page, command)
	}
	want, err := os.ReadFile("testdata/import_wording.txt")
	must(t, err)
	if diff := cmp.Diff(string(want), said.String()); diff != "" {
		t.Error(diff)
	}
}
