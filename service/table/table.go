// Package table holds results as typed rows, the one source of downloads
// and of tables in a terminal.
package table

import (
	"slices"

	"github.com/dustin/go-humanize"

	"rollcall/internal/decimal"
	"rollcall/service/message"
)

// Table is a header and rows of the same length.
type Table struct {
	Columns []string
	Rows    [][]Cell
	// headers is Columns as messages, in a table that can be translated.
	headers []message.Message
	// words has the messages of the cells that came from Words. They are kept here so that cells compare by their text.
	words map[*Cell]*message.Message
}

// New returns a table with the given header and no rows.
func New(columns ...string) Table { return Table{Columns: columns} }

// Add appends a row.
func (t *Table) Add(cells ...Cell) {
	row := slices.Clone(cells)
	for i, cell := range row {
		if cell.words != nil {
			if t.words == nil {
				t.words = map[*Cell]*message.Message{}
			}
			t.words[&row[i]], row[i].words = cell.words, nil
		}
	}
	t.Rows = append(t.Rows, row)
}

type kind uint8

const (
	blank kind = iota
	text
	count
	rate
	size
	exact
)

// Cell is one value. The zero Cell is blank: a value that is not known.
type Cell struct {
	kind   kind
	text   string
	whole  int64
	number float64
	// words is text as a message, if it is Rollcall's own, until Add takes it.
	words *message.Message
}

// Text is a cell that reads the same in every language, such as a name. It may come from users.
func Text(s string) Cell { return Cell{kind: text, text: s} }

// Count is a whole number.
func Count(n int64) Cell { return Cell{kind: count, whole: n} }

// Rate is a fraction of 1.
func Rate(f float64) Cell { return Cell{kind: rate, number: f} }

// Bytes is a size in memory.
func Bytes(n int64) Cell { return Cell{kind: size, whole: n} }

// Maybe is the cell of a value that may be unknown, as in Maybe(Count, n).
func Maybe[T any](cell func(T) Cell, value *T) Cell {
	if value == nil {
		return Cell{}
	}
	return cell(*value)
}

// Numeric reports whether the cell holds a number, which is aligned to the right.
func (c Cell) Numeric() bool { return c.kind > text }

// Whole is the number of a count or a size, and false for any other cell.
func (c Cell) Whole() (int64, bool) { return c.whole, c.kind == count || c.kind == size }

// Fraction is the number of a rate, and false for any other cell.
func (c Cell) Fraction() (float64, bool) { return c.number, c.kind == rate }

// String formats the cell for people: 12,345, 19.9, 41.2%, 1.3 MB, or a dash.
func (c Cell) String() string {
	switch c.kind {
	case text:
		return c.text
	case count:
		return humanize.Comma(c.whole)
	case exact:
		return readable(c.text)
	case rate:
		return decimal.Percent(c.number)
	case size:
		if c.whole < 0 {
			return "-" + humanize.Bytes(uint64(-c.whole))
		}
		return humanize.Bytes(uint64(c.whole))
	default:
		return "–"
	}
}
