package importer

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

// cells is the rows of a sheet, in the types that excelize takes.
type cells [][]any

const firstSheet = "Sheet1"

var cleanSheet = cells{
	{"user_id", "date", "event", "city"},
	{"007", time.Date(2026, 4, 3, 9, 50, 0, 0, time.UTC), "signin", "北京"},
	{"NA", "2026-04-04", "order", "New York"},
	{42, 20260405, "order"},
}

func fill(book *excelize.File, sheet string, rows cells) error {
	_, err := book.NewSheet(sheet)
	for i, r := range rows {
		err = errors.Join(err, book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &r))
	}
	return err
}

// excelFile saves the rows, after a change if there is one.
func excelFile(t *testing.T, rows cells, change func(*excelize.File) error) string {
	t.Helper()
	book := excelize.NewFile()
	err := fill(book, firstSheet, rows)
	if change != nil {
		err = errors.Join(err, change(book))
	}
	saved, saveErr := book.WriteToBuffer()
	if err := errors.Join(err, saveErr, book.Close()); err != nil {
		t.Fatal(err)
	}
	return saved.String()
}

func styled(book *excelize.File, cell string, style excelize.Style) error {
	id, err := book.NewStyle(&style)
	return errors.Join(err, book.SetCellStyle(firstSheet, cell, cell, id))
}

func TestEveryLayoutOfASheetReadsTheSame(t *testing.T) {
	for name, change := range map[string]func(*excelize.File) error{
		"clean": nil,
		"title": func(b *excelize.File) error {
			return errors.Join(b.InsertRows(firstSheet, 1, 2), b.SetCellStr(firstSheet, "A1", "April"), b.MergeCell(firstSheet, "A1", "D1"))
		},
		"empty rows":   func(b *excelize.File) error { return b.InsertRows(firstSheet, 3, 500) },
		"empty column": func(b *excelize.File) error { return b.InsertCols(firstSheet, "A", 1) },
		"remarks": func(b *excelize.File) error {
			return errors.Join(b.SetCellStr(firstSheet, "G3", "ask Li"), b.SetCellStr(firstSheet, "G9", "done"))
		},
		"wrapped cell": func(b *excelize.File) error { return b.SetCellStr(firstSheet, "D3", " New\nYork ") },
		"amount format": func(b *excelize.File) error {
			return styled(b, "A4", excelize.Style{CustomNumFmt: new(`[Red]#,##0.00" days"`)})
		},
		"empty sheet": func(b *excelize.File) error { return fill(b, "Sheet2", nil) },
		"sheet of notes": func(b *excelize.File) error {
			return errors.Join(fill(b, "Notes", cells{{"Made in April"}}), b.MoveSheet("Notes", firstSheet))
		},
		"hidden sheet": func(b *excelize.File) error {
			return errors.Join(fill(b, "Old", cleanSheet[:2]), b.SetSheetVisible("Old", false))
		},
		"button": func(b *excelize.File) error {
			return b.AddFormControl(firstSheet, excelize.FormControl{Cell: "F1", Type: excelize.FormControlButton, Text: "Go"})
		},
	} {
		t.Run(name, func(t *testing.T) { wantRead(t, excelFile(t, cleanSheet, change), withCity, cleanRead...) })
	}
}

func TestDateCellsInBothCalendars(t *testing.T) {
	for _, c := range []struct {
		serial float64
		style  excelize.Style
		want   string
	}{
		{46115, excelize.Style{}, "2026-04-03"},
		{46115, excelize.Style{NumFmt: 14}, "2026-04-03"},
		{46115, excelize.Style{NumFmt: 22}, "2026-04-03T00"},
		{46115, excelize.Style{CustomNumFmt: new("dd/mm/yy")}, "2026-04-03"},
		{46115, excelize.Style{CustomNumFmt: new(`[$-804]m"月"d"日"`)}, "2026-04-03"},
		{46115.375 - 1e-10, excelize.Style{NumFmt: 14}, "2026-04-03T09"},
		{46115.41, excelize.Style{}, "2026-04-03T09"},
	} {
		for _, shift := range []float64{0, daysTo1904} {
			file := excelFile(t, cells{{"uid", "date"}, {1, c.serial - shift}}, func(b *excelize.File) error {
				return errors.Join(styled(b, "B2", c.style), b.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(shift > 0)}))
			})
			wantRead(t, file, Options{Event: "e"}, "1 e "+c.want)
		}
	}
	apart := excelFile(t, cells{{"uid", "date", "time"}, {1, 46115, 0.875}}, func(b *excelize.File) error {
		return errors.Join(styled(b, "B2", excelize.Style{NumFmt: 14}), styled(b, "C2", excelize.Style{NumFmt: 20}))
	})
	wantRead(t, apart, Options{Event: "e"}, "1 e 2026-04-03T21")
}

func TestIDsStoredAsNumbers(t *testing.T) {
	tag := Options{Tag: "t"}
	wantRead(t, excelFile(t, cells{{13800138000}, {999999999999999}, {"1234567890123450"}}, nil), tag, "13800138000 #t", "999999999999999 #t", "1234567890123450 #t")
	for _, rounded := range []any{1234567890123450, 1.23456789012345e18} {
		wantRefused(t, excelFile(t, cells{{"uid"}, {}, {rounded}}, nil), tag, "line 3, column 1 (uid): a spreadsheet has rounded the id")
	}
	wantRead(t, excelFile(t, cells{{nil, 1}, {nil, 2}}, nil), tag, "1 #t", "2 #t")
	wantRead(t, excelFile(t, cells{{nil, "手机号"}, {nil, 1}, {nil, 2}}, nil), tag, "1 #t", "2 #t")
	wantRefused(t, excelFile(t, cells{{"uid,date"}, {"1,2026-04-03"}}, nil), tag, "Text to Columns")
}

func TestValuesOfASheet(t *testing.T) {
	x := Options{Dimensions: []string{"x"}}
	rows := cells{{"uid", "x"}, {1, true}, {2, 0.30000000000000004}, {3, 1}}
	wantRead(t, excelFile(t, rows, nil), x, "1 x=TRUE", "2 x=0.3", "3 x=1")
	hidden := excelFile(t, rows, func(b *excelize.File) error { return b.SetRowVisible(firstSheet, 3, false) })
	wantNote(t, wantRead(t, hidden, x, "1 x=TRUE", "2 x=0.3", "3 x=1"), "hidden or filtered out were read too, first on line 3")
	wantNote(t, wantRead(t, excelFile(t, cells{{"uid", "x"}, {1}}, nil), x), "No row had a value for x")
	unsaved := excelFile(t, cells{{"uid", "x"}, {1}}, func(b *excelize.File) error { return b.SetCellFormula(firstSheet, "B2", "A2+1") })
	wantRefused(t, unsaved, x, "line 2, column 2 (x): the formula has no saved result")
}

func TestSeveralSheets(t *testing.T) {
	file := excelFile(t, cells{{"uid"}, {1}}, func(b *excelize.File) error { return fill(b, "May", cells{{"uid"}, {2}}) })
	wantRefused(t, file, Options{Tag: "t"}, `the sheets "Sheet1", "May"; choose one with --sheet`)
	wantRefused(t, file, Options{Tag: "t", Sheet: "June"}, `no sheet "June"; its sheets are "Sheet1", "May"`)
	for _, typed := range []string{"may", "2"} {
		if summary := wantRead(t, file, Options{Tag: "t", Sheet: typed}, "2 #t"); summary.Sheet != "May" {
			t.Errorf("the summary names the sheet %q", summary.Sheet)
		}
	}
}

// rawWorkbook has the given XML for its rows and its shared texts.
func rawWorkbook(t *testing.T, rows, texts string) string {
	t.Helper()
	parts := map[string]string{
		"xl/worksheets/sheet1.xml": "<worksheet><sheetData>" + rows + "</sheetData></worksheet>",
		"xl/sharedStrings.xml":     `<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">` + texts + "</sst>",
	}
	model := excelFile(t, cells{{"x"}}, nil)
	archive, err := zip.NewReader(strings.NewReader(model), int64(len(model)))
	if err != nil {
		t.Fatal(err)
	}
	var file strings.Builder
	writer := zip.NewWriter(&file)
	for _, part := range archive.File {
		if content, replaced := parts[part.Name]; !replaced {
			err = errors.Join(err, writer.Copy(part))
		} else if to, createErr := writer.Create(part.Name); createErr != nil {
			t.Fatal(createErr)
		} else {
			_, writeErr := io.WriteString(to, content)
			err = errors.Join(err, writeErr)
		}
	}
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestEveryWayToStoreTextInACell(t *testing.T) {
	const texts = `<si><t>plain</t></si><si/>` +
		`<si><r><t>ri</t></r><r><rPr><b/></rPr><t>ch</t></r><rPh><t>reading</t></rPh></si>` +
		`<si><t>a_x0026_b_x005F_x0041_</t></si>`
	shared := func(index string) string { return `<row><c t="s"><v>` + index + `</v></c></row>` }
	rows := shared("0") + shared("1") + shared("2") + shared("3") +
		`<row><c t="inlineStr"><is><t>in&amp;line</t></is></c></row><row><c t="str"><f>A1</f><v>result</v></c></row>`
	wantRead(t, rawWorkbook(t, rows, texts), asVIP, "plain #vip", "rich #vip", "a&b_x0041_ #vip", "in&line #vip", "result #vip")
	wantRefused(t, rawWorkbook(t, rows+shared("4"), texts), asVIP, "the workbook is damaged")
	wantRefused(t, rawWorkbook(t, rows, texts+"<si>"), asVIP, "the workbook is damaged")
}
