package table

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
)

// CSVWriter streams rows as CSV that a spreadsheet opens safely.
type CSVWriter struct {
	csv    *csv.Writer
	record []string
}

// NewCSVWriter writes the header, after the byte-order mark without which Excel
// reads UTF-8 as the system's code page.
func NewCSVWriter(w io.Writer, columns ...string) (*CSVWriter, error) {
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return nil, err
	}
	header := make([]Cell, len(columns))
	for i, column := range columns {
		header[i] = Text(column)
	}
	out := &CSVWriter{csv: csv.NewWriter(w)}
	return out, out.Write(header...)
}

// Write adds a row.
func (w *CSVWriter) Write(cells ...Cell) error {
	w.record = w.record[:0]
	for _, cell := range cells {
		w.record = append(w.record, cell.field())
	}
	return w.csv.Write(w.record)
}

// Flush writes what is buffered.
func (w *CSVWriter) Flush() error {
	w.csv.Flush()
	return w.csv.Error()
}

// WriteCSV writes the whole table.
func (t Table) WriteCSV(w io.Writer) error {
	out, err := NewCSVWriter(w, t.Columns...)
	if err != nil {
		return err
	}
	for _, row := range t.Rows {
		if err := out.Write(row...); err != nil {
			return err
		}
	}
	return out.Flush()
}

func (c Cell) field() string {
	switch c.kind {
	case text:
		// A spreadsheet would run such text as a formula; the apostrophe keeps it text.
		if strings.IndexAny(strings.TrimLeft(c.text, " "), "=+-@\t\r\n＝＋－＠") == 0 {
			return "'" + c.text
		}
		return c.text
	case count, size:
		return strconv.FormatInt(c.whole, 10)
	case exact:
		return c.text
	case rate:
		return strconv.FormatFloat(c.number, 'f', -1, 64)
	default:
		return ""
	}
}
