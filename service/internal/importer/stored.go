package importer

import "slices"

// stored is what a workbook, JSON or Parquet knows of a row beyond the text of its cells. A source may reuse it for its next row.
type stored struct {
	// object is the row's JSON, with the keys that have no column.
	object string
	// numbers is the cells that hold a number, and not text.
	numbers []storedNumber
	// when is nil unless the source has read the time itself. A copy of the row has only its text.
	when *moment
}

type storedNumber struct {
	column int
	// unit is the currency, or the percent sign, that the cell's format shows.
	text, unit string
	// millionths is 0 unless the source has read the text itself.
	millionths int64
}

// reset empties it for the next row.
func (s *stored) reset(object string) *stored {
	s.object, s.numbers, s.when = object, s.numbers[:0], nil
	return s
}

func (s *stored) clone() *stored {
	if s == nil {
		return nil
	}
	return &stored{object: s.object, numbers: slices.Clone(s.numbers)}
}

// number reports false if the cell is text, as all are in a row that has nothing stored.
func (s *stored) number(column int) (storedNumber, bool) {
	if s != nil {
		for _, number := range s.numbers {
			if number.column == column {
				return number, true
			}
		}
	}
	return storedNumber{}, false
}
