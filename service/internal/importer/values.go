package importer

import (
	"rollcall/service/internal/plain"
)

// valueColumns reads the cells of the dimensions, or those of the properties.
type valueColumns struct {
	columns []namedColumn
	// values is those of the row being read, and odd what is worth a note about them.
	values []string
	odd    oddities
	// spellings and filled have an entry for each column.
	spellings []lookalikes
	filled    []bool
	// noValue counts the rows with a mark such as #N/A.
	noValue tally
}

type oddities struct{ marked, wrapped, fullWidth bool }

func newValueColumns(columns []namedColumn) valueColumns {
	n := len(columns)
	return valueColumns{columns: columns, values: make([]string, n), spellings: make([]lookalikes, n), filled: make([]bool, n)}
}

// read fills in values. Beside an error it gives the column at fault.
func (v *valueColumns) read(r *row) (column int, err error) {
	v.odd = oddities{}
	for i, c := range v.columns {
		written := readText(r.cell(c.column))
		value := oneLine(written)
		v.odd.wrapped = v.odd.wrapped || value != written
		if hasFullWidth(value) {
			value = narrowNumber(value)
			v.odd.fullWidth = v.odd.fullWidth || hasFullWidth(value)
		}
		if value != "" {
			if err := plain.CheckValue(value); err != nil {
				return c.column, err
			}
		}
		if isNoValue(value) || isNullWord(value) {
			value, v.odd.marked = "", true
		}
		v.values[i] = value
	}
	return none, nil
}

// kept is told that the row's value of the i-th column went into the batch.
func (v *valueColumns) kept(i int) {
	v.filled[i] = true
	v.spellings[i].add(v.values[i])
}

func (v *valueColumns) note(s *Summary) {
	for i, values := range v.spellings {
		if !v.filled[i] && s.Rows > 0 {
			s.note("No row had a value for %s.", v.columns[i].name)
		}
		if values.found() {
			s.note("%q and %q are different values of %s, because values must match exactly.", values.first, values.second, v.columns[i].name)
		}
	}
}
