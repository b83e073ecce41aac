package sqlfeed

import (
	"context"
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
)

// pager reads a table in the order of its cursor, a statement at a time, and gives each row an id that it has whenever it is read.
type pager struct {
	read func(ctx context.Context, s span, each func(cells []string) error) error
	size int
	// kind and place are those of the cursor.
	kind  kind
	place int
	// naming has the places of the cells that tell a row from the others with its cursor.
	naming []int
}

// tableRow is a row as it is read. Its cells are good until the next.
type tableRow struct {
	cells   []string
	cursor  cursor
	rounded float64
	// ordinal counts the rows before this one that nothing tells from it.
	ordinal int
	id      uint64
}

// from is the first span of the rows at or above a cursor.
func (p *pager) from(floor cursor) span { return span{atLeast, floor, p.size} }

// readPage reads a span, and returns the next if there is more. A full page may have cut the rows of its last cursor anywhere, so the
// next has them all again: only within one statement can equal rows be counted.
func (p *pager) readPage(ctx context.Context, s span, each func(tableRow) error) (next span, more bool, err error) {
	var (
		row    tableRow
		first  cursor
		count  int
		text   []byte
		equals = map[uint64]int{}
	)
	err = p.read(ctx, s, func(cells []string) error {
		if at := newCursor(p.kind, cells[p.place]); at != row.cursor {
			row.cursor, row.rounded = at, at.rounded()
		}
		if count++; count == 1 {
			first = row.cursor
		}
		text = appendCell(text[:0], string(row.cursor))
		for _, place := range p.naming {
			text = appendCell(text, cells[place])
		}
		digest := xxhash.Sum64(text)
		row.cells, row.ordinal = cells, equals[digest]
		equals[digest]++
		row.id = xxhash.Sum64(binary.AppendUvarint(text, uint64(row.ordinal)))
		return each(row)
	})
	switch {
	case s.comparison == equal:
		return span{above, s.value, p.size}, true, err
	case count < p.size:
		return span{}, false, err
	case first == row.cursor:
		return span{comparison: equal, value: first}, true, err
	}
	return p.from(row.cursor), true, err
}

func appendCell(text []byte, cell string) []byte {
	return append(binary.AppendUvarint(text, uint64(len(cell))), cell...)
}
