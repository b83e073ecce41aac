// Package xlsx writes tables as Excel workbooks. Text stays text, so a spreadsheet neither runs it as a formula nor
// reads it as a number or a date.
package xlsx

import (
	"io"

	"github.com/dustin/go-humanize"
	"github.com/rivo/uniseg"
	"github.com/xuri/excelize/v2"

	"rollcall/service/fault"
	"rollcall/service/table"
)

// MaxRows is how many rows fit below the header of a sheet.
const MaxRows = excelize.TotalRows - 1

// Application is the program that the workbooks name as their maker. A spreadsheet that saves one puts its own name there.
const Application = "Rollcall"

// The widths of columns, in characters.
const (
	narrowest = 8
	widest    = 60
	// listWidth holds a UUID.
	listWidth = 38
)

// Write writes a workbook with a table on a sheet of the given name. A second sheet, called aboutName, has about,
// which says in labels and values what the table answers. Names and tables are in the reader's language already.
// A table that does not fit a sheet is refused before the first byte.
func Write(w io.Writer, name, aboutName string, t, about table.Table) error {
	if len(t.Rows) > MaxRows || len(t.Columns) > excelize.MaxColumns {
		return fault.Invalid("format", "the table has %s rows and %s columns, and an Excel sheet holds %s and %s; export csv",
			humanize.Comma(int64(len(t.Rows))), humanize.Comma(int64(len(t.Columns))), humanize.Comma(MaxRows), humanize.Comma(excelize.MaxColumns))
	}
	return write(w, sheetOf(name, t), aboutName, about)
}

// WriteList is Write for one column of at most MaxRows texts, which each gives in turn. Its memory does not grow
// with them: past 16 MiB the sheet waits in a temporary file, which is removed before WriteList returns.
func WriteList(w io.Writer, name, aboutName, column string, each func(add func(string) error) error, about table.Table) error {
	return write(w, sheet{name: name, columns: []string{column}, widths: []int{listWidth}, rows: func(add func(...table.Cell) error) error {
		return each(func(text string) error { return add(table.Text(text)) })
	}}, aboutName, about)
}

func write(w io.Writer, answer sheet, aboutName string, about table.Table) error {
	file := excelize.NewFile()
	defer file.Close()
	file.SetZipWriter(func(io.Writer) excelize.ZipWriter { return newArchive(w) }) // excelize would hold the whole archive in memory
	if err := file.SetAppProps(&excelize.AppProperties{Application: Application}); err != nil {
		return err
	}
	if err := file.SetDocProps(&excelize.DocProperties{Creator: Application}); err != nil {
		return err
	}
	if err := file.SetSheetName(file.GetSheetName(0), answer.name); err != nil {
		return err
	}
	if err := addAbout(file, aboutName, about); err != nil {
		return err
	}
	if err := answer.addTo(file); err != nil {
		return err
	}
	return file.Write(io.Discard)
}

// sheetOf makes each column as wide as its longest cell.
func sheetOf(name string, t table.Table) sheet {
	widths := make([]int, len(t.Columns))
	for i, column := range t.Columns {
		widths[i] = max(narrowest, uniseg.StringWidth(column))
		for _, row := range t.Rows {
			shown := row[i]
			if n, whole := shown.Whole(); whole {
				shown = table.Count(n) // a size is shown in bytes
			}
			widths[i] = max(widths[i], uniseg.StringWidth(shown.String()))
		}
	}
	return sheet{name: name, columns: t.Columns, widths: widths, rows: func(add func(...table.Cell) error) error {
		for _, row := range t.Rows {
			if err := add(row...); err != nil {
				return err
			}
		}
		return nil
	}}
}
