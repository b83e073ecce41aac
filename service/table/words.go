package table

import (
	"cmp"
	"slices"

	"rollcall/service/message"
)

// Headed is New for a table whose header is translated. The names must be constants.
func Headed(headers ...string) (t Table) {
	t.AddColumns(headers...)
	return t
}

// AddColumns adds to the header of a Headed table. The names must be constants.
func (t *Table) AddColumns(headers ...string) {
	for _, header := range headers {
		t.AddColumn(message.Stored{Sense: "column", Format: header}.Message())
	}
}

// AddColumn adds any words to the header of a Headed table. A user's own name for a column is a message.Text.
func (t *Table) AddColumn(header message.Message) {
	t.Columns, t.headers = append(t.Columns, header.String()), append(t.headers, header)
}

// Words is a cell of Rollcall's own words, which are translated.
func Words(m message.Message) Cell { return Cell{kind: text, text: m.String(), words: &m} }

// In is a copy of the table in a language.
func (t Table) In(language message.Translator) Table {
	worded := Table{Columns: slices.Clone(t.Columns), Rows: make([][]Cell, len(t.Rows))}
	for i, header := range t.headers {
		if i < len(t.Columns) && t.Columns[i] == header.String() { // a caller may have changed it
			worded.Columns[i] = header.In(language)
		}
	}
	for i, row := range t.Rows {
		worded.Rows[i] = slices.Clone(row)
		for j, cell := range row {
			if words := cmp.Or(cell.words, t.words[&row[j]]); words != nil && words.String() == cell.text {
				worded.Rows[i][j] = Text(words.In(language))
			}
		}
	}
	return worded
}
