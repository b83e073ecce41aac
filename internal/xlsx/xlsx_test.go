package xlsx_test

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"rollcall/internal/xlsx"
	"rollcall/service/fault"
	"rollcall/service/table"
)

func column(cells ...table.Cell) table.Table {
	t := table.New("value")
	for _, cell := range cells {
		t.Add(cell)
	}
	return t
}

func readBack(t *testing.T, answer, about table.Table, sheet string) [][]string {
	t.Helper()
	var out bytes.Buffer
	if err := xlsx.Write(&out, "answer", "about", answer, about); err != nil {
		t.Fatal(err)
	}
	file, err := excelize.OpenReader(&out)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := file.GetRows(sheet)
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestCellsAreShownAsTheyWereGiven(t *testing.T) {
	t.Parallel()
	longest := strings.Repeat("北", 32_767)
	answer := column(table.Count(1234567), table.Rate(0.4125), table.Bytes(2048), table.Cell{}, table.Count(1234567890123456789),
		table.Text("a\x00\x01\x7f\r\n\tb"), table.Text("_x0041\x01"), table.Text(longest))
	want := [][]string{{"value"}, {"1,234,567"}, {"41.3%"}, {"2,048"}, nil, {"1234567890123456789"}, {"a\x00\x01\x7f\r\n\tb"}, {"_x0041\x01"}, {longest}}
	if diff := cmp.Diff(want, readBack(t, answer, table.Table{}, "answer")); diff != "" {
		t.Error(diff)
	}
}

func TestASumIsANumberUnlessExcelWouldChangeIt(t *testing.T) {
	t.Parallel()
	answer := column(table.Decimal("1200"), table.Decimal("-1234.5"), table.Decimal("1234.6666666666666667"), table.Decimal("1234567890.123456"))
	want := [][]string{{"value"}, {"1,200"}, {"-1,234.5"}, {"1,234.666667"}, {"1234567890.123456"}}
	if diff := cmp.Diff(want, readBack(t, answer, table.Table{}, "answer")); diff != "" {
		t.Error(diff)
	}
}

func TestALongQuestionGoesOnInTheRowsBelow(t *testing.T) {
	t.Parallel()
	query := strings.Repeat("签到 or\x01", 6000)
	about := table.New("item", "value")
	about.Add(table.Text("query"), table.Text(query))
	var labels, values string
	for _, row := range readBack(t, column(), about, "about") {
		labels, values = labels+row[0], values+row[1]
	}
	if labels != "query" || values != query {
		t.Errorf("the sheet has the labels %q and %d bytes, want %d", labels, len(values), len(query))
	}
}

func TestChineseNamesSheetsAndTakesTwoColumnsACharacter(t *testing.T) {
	t.Parallel()
	var out bytes.Buffer
	if err := xlsx.Write(&out, "留存分析", "说明", table.New("同期群的初始用户数"), table.Table{}); err != nil {
		t.Fatal(err)
	}
	file, err := excelize.OpenReader(&out)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if diff := cmp.Diff([]string{"留存分析", "说明"}, file.GetSheetList()); diff != "" {
		t.Error(diff)
	}
	if width, err := file.GetColWidth("留存分析", "A"); err != nil || width != 20 {
		t.Errorf("a header of 9 characters has the width %v (%v), want 20", width, err)
	}
}

func TestWhatDoesNotFitIsRefusedBeforeTheFirstByte(t *testing.T) {
	t.Parallel()
	for cause, answer := range map[string]table.Table{
		"32,767 characters": column(table.Text(strings.Repeat("😀", 16_384))),
		"not UTF-8":         column(table.Text("caf\xe9")),
		"1,048,576 rows":    {Columns: []string{"value"}, Rows: make([][]table.Cell, xlsx.MaxRows+1)},
		"16,385 columns":    {Columns: make([]string, 16_385)},
	} {
		var out bytes.Buffer
		err := xlsx.Write(&out, "answer", "about", answer, table.Table{})
		if err == nil || fault.From(err).Field != "format" || !strings.Contains(err.Error(), cause) || out.Len() > 0 {
			t.Errorf("got %v after %d bytes, want a refusal for %s", err, out.Len(), cause)
		}
	}
}

func TestAListThatFailsLeavesNothingBehind(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	files := func() int {
		entries, err := os.ReadDir(folder)
		if err != nil {
			t.Fatal(err)
		}
		return len(entries)
	}
	var out bytes.Buffer
	lost, long := errors.New("lost"), strings.Repeat("&", 30_000)
	err := xlsx.WriteList(&out, "list", "about", "id", func(add func(string) error) error {
		for range 120 {
			if err := add(long); err != nil {
				return err
			}
		}
		if files() != 1 {
			t.Error("18 MB of rows are still in memory")
		}
		return lost
	}, table.Table{})
	if !errors.Is(err, lost) || out.Len() > 0 || files() > 0 {
		t.Errorf("got %v, %d bytes and %d temporary files", err, out.Len(), files())
	}
}
