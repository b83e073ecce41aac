package table_test

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"rollcall/service/table"
)

func TestCells(t *testing.T) {
	for _, c := range []struct {
		cell         table.Cell
		shown, field string
		numeric      bool
	}{
		{table.Cell{}, "–", "", false},
		{table.Maybe(table.Count, nil), "–", "", false},
		{table.Maybe(table.Count, new(int64(0))), "0", "0", true},
		{table.Count(1234567), "1,234,567", "1234567", true},
		{table.Count(-1200), "-1,200", "-1200", true},
		{table.Rate(0.41249), "41.2%", "0.41249", true},
		{table.Rate(1e-8), "0.0%", "0.00000001", true},
		{table.Rate(-0.5), "-50.0%", "-0.5", true},
		{table.Bytes(1300000), "1.3 MB", "1300000", true},
		{table.Text("北京"), "北京", "北京", false},
		{table.Text("a,\"b\"\nc"), "a,\"b\"\nc", "\"a,\"\"b\"\"\nc\"", false},
	} {
		result := table.New("名称", "value")
		result.Add(table.Text("x"), c.cell)
		if got, want := written(t, result), "\uFEFF名称,value\nx,"+c.field+"\n"; got != want {
			t.Errorf("CSV is %q, want %q", got, want)
		}
		if c.cell.String() != c.shown || c.cell.Numeric() != c.numeric {
			t.Errorf("shown as %q, numeric %v; want %q, %v", c.cell, c.cell.Numeric(), c.shown, c.numeric)
		}
	}
}

func written(t *testing.T, result table.Table) string {
	t.Helper()
	var out strings.Builder
	if err := result.WriteCSV(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestNoTextBecomesAFormula(t *testing.T) {
	for prefix, texts := range map[string][]string{
		"'": {"=1+1", "+1", "-1", "@SUM(A1)", "  =1", "\t=1", "\r=1", "\n=1", "＝1", "＋1", "－1", "＠A"},
		"":  {"a=1", "2026-12-01", "a,=1", "a\n=1", `"=1`, " "},
	} {
		for _, text := range texts {
			result := table.New(text)
			result.Add(table.Text(text))
			rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(written(t, result), "\uFEFF"))).ReadAll()
			if want := []string{prefix + text, prefix + text}; err != nil || !slices.Equal(slices.Concat(rows...), want) {
				t.Errorf("header and cell are %q, %v; want %q", rows, err, want)
			}
		}
	}
}

// smallDisk fails once it has taken so many bytes.
type smallDisk int

func (room *smallDisk) Write(p []byte) (int, error) {
	if *room -= smallDisk(len(p)); *room < 0 {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

func TestFailedWritesAreReported(t *testing.T) {
	result := table.New("id")
	for i := range int64(5000) {
		result.Add(table.Count(i))
	}
	for _, room := range []smallDisk{0, 100, smallDisk(len(written(t, result)) - 1)} {
		disk := room
		if err := result.WriteCSV(&disk); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("with room for %d bytes: %v", room, err)
		}
	}
}
