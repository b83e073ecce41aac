package parquet

import (
	"context"
	"io"
)

// blockRows is how many rows are read from one column before the next.
const blockRows = 1 << 11

// Cell is a value. The Text of a null is empty.
type Cell struct {
	Text string
	// Number spares the reader of a date, a timestamp or a number the parsing of Text. It is nanoseconds since 1970 for
	// the first two, and millionths for the last. It is 0 for any other kind, and wherever it would not be exact.
	Number int64
}

// cellReader reads the cells of one field.
type cellReader struct {
	Field
	values *cursor
	// keys is nil unless the field lies in a map.
	keys *cursor
	// text has the cells of a block, ends where each ends, and spelt is the last key that was compared.
	text, spelt []byte
	ends        []int
}

func (p *pass) cellReader(field Field) *cellReader {
	r := &cellReader{Field: field, values: p.cursor(field.leaf)}
	if field.leaf.keys != nil {
		r.keys = p.cursor(field.leaf.keys)
	}
	return r
}

// read fills in the cells of the next rows. They share one allocation.
func (r *cellReader) read(cells []Cell) {
	r.text, r.ends = r.text[:0], r.ends[:0]
	for i := range cells {
		if cells[i].Number = 0; r.leaf.repeated > 0 {
			r.readItem()
		} else if _, value := r.values.next(); value != nil {
			r.text, cells[i].Number = r.leaf.spell(r.text, value), r.leaf.number(value)
		}
		r.ends = append(r.ends, len(r.text))
	}
	all, from := string(r.text), 0
	for i, end := range r.ends {
		cells[i].Text, from = all[from:end], end
	}
}

func (r *cellReader) readItem() {
	wanted := r.position
	if r.keys != nil {
		wanted = -1
		r.keys.eachItem(func(position int, key []byte) {
			if key == nil {
				return
			}
			if r.spelt = r.keys.spell(r.spelt[:0], key); string(r.spelt) == r.key {
				wanted = position
			}
		})
	}
	r.values.eachItem(func(position int, value []byte) {
		if position == wanted && value != nil {
			r.text = r.leaf.spell(r.text, value)
		}
	})
}

// First gives a field's cells in the first rows.
func (f *File) First(ctx context.Context, field Field, rows int) ([]Cell, error) {
	cells, p := make([]Cell, min(int64(rows), f.rows)), &pass{File: f, ctx: ctx}
	if field.IsPlain() {
		p.cellReader(field).read(cells)
	}
	return cells, p.err
}

// Block is some rows of some fields.
type Block struct {
	Rows    int
	Columns [][]Cell
}

// Blocks reads some plain fields, and decodes no other column. The function fills a block with
// the next rows, in the memory that it already has, and at the end gives io.EOF.
func (f *File) Blocks(ctx context.Context, fields []Field) func(*Block) error {
	p, readers, left := &pass{File: f, ctx: ctx}, make([]*cellReader, len(fields)), f.rows
	for i, field := range fields {
		readers[i] = p.cellReader(field)
	}
	return func(block *Block) error {
		if left == 0 {
			return io.EOF
		}
		block.Rows = int(min(left, blockRows))
		left -= int64(block.Rows)
		for i, r := range readers {
			if i == len(block.Columns) {
				block.Columns = append(block.Columns, make([]Cell, block.Rows))
			}
			r.read(block.Columns[i][:block.Rows])
		}
		return p.err
	}
}
