package importer

import (
	"errors"
	"io"
	"slices"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// sampleRows is how far into a file the separator and the header are looked for.
const sampleRows = 100

// maxColumns is as many as a spreadsheet has. A cell takes memory even when it is empty.
const maxColumns = 1 << 14

// wideLine is the number of a line that has more than maxColumns.
type wideLine int

func (line wideLine) Words() message.Message {
	return message.New("line %d has more than 16,384 columns, the limit for a row", int(line))
}

func (line wideLine) Error() string { return line.Words().String() }

// tooWide refuses the file, since its other rows are likely to be the same.
func tooWide(line int) error { return fault.New(fault.InvalidInput, "%w", wideLine(line)) }

// row is a row of a file that is not blank. Its cells are trimmed.
// It is kept small enough to be returned in registers.
type row struct {
	line  int
	cells []string
	// flaws is nil for a row that has none.
	flaws *flaws
	// stored is nil in a file of text.
	stored *stored
}

// flaws is what is wrong with a row as its source gives it.
type flaws struct {
	// cause says why the row could not be cut into cells.
	cause error
	// at is the position, from 1, of the one cell that the cause lies in, else 0.
	at int
	// unusable is the cells that hold no plain value. They spoil the row only in a column that is used.
	unusable []cellFlaw
}

type cellFlaw struct {
	column int
	cause  error
}

// source gives the rows of a file and then io.EOF. It may reuse a row's cells
// for the next. Each file format is one source.
type source func() (row, error)

// cell is empty for a column that the row lacks.
func (r *row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// width leaves out empty cells at the end, which spreadsheets add freely.
func (r *row) width() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

// spoilt reports whether the row has a flaw that makes it a bad row.
func (r *row) spoilt() bool { return r.flaws != nil && r.flaws.cause != nil }

// markUnusable notes that a cell holds no plain value.
func (r *row) markUnusable(column int, cause error) {
	if r.flaws == nil {
		r.flaws = new(flaws)
	}
	r.flaws.unusable = append(r.flaws.unusable, cellFlaw{column, cause})
}

// blank reports whether the row has neither a filled cell nor a flaw.
func (r *row) blank() bool { return !r.spoilt() && r.width() == 0 }

func (r *row) clone() row {
	cloned := *r
	cloned.cells, cloned.stored = slices.Clone(r.cells), r.stored.clone()
	return cloned
}

// sample takes the first rows off the source.
func (next source) sample() ([]row, error) {
	var rows []row
	for len(rows) < sampleRows {
		r, err := next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return rows, err
		}
		rows = append(rows, r.clone())
	}
	return rows, nil
}

// stream gives rows to the loader and then io.EOF. Each is valid until the next call.
// Unlike a source it copies none, so that wrapping it costs little.
type stream func() (*row, error)

func (next source) stream() stream {
	r := new(row)
	return func() (_ *row, err error) {
		*r, err = next()
		return r, err
	}
}

// after gives the rows and then the rest of the stream.
func (next stream) after(rows []row) stream {
	return func() (*row, error) {
		if len(rows) == 0 {
			return next()
		}
		r := &rows[0]
		rows = rows[1:]
		return r, nil
	}
}

// usualWidth is the width that most rows have, the widest of equals, and how many have it.
func usualWidth(rows []row) (width, count int) {
	counts := map[int]int{}
	for _, r := range rows {
		w := r.width()
		counts[w]++
		if counts[w] > count || counts[w] == count && w > width {
			width, count = w, counts[w]
		}
	}
	return width, count
}
