package importer

import (
	"context"
	"io"
	"slices"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/parquet"
	"rollcall/service/period"
)

// parquetTable makes rows of a Parquet file. A row's line is its number, from 1. The sample has
// all columns; after it, only those that the loader uses are decoded.
type parquetTable struct {
	file   *parquet.File
	fields []parquet.Field
	// used is the columns that are decoded, in the order of a block's.
	used   []usedColumn
	times  *times
	blocks *relay[parquet.Block]
	// block has the rows after the line before.
	block  *parquet.Block
	before int
	// row is the last that was given, and when its time. The cells of the columns that are not used stay empty.
	row  row
	when moment
	// hashes is nil until a fingerprint is asked for, since they take in every column. window has those after the line hashedBefore.
	hashes       *relay[[]uint64]
	window       []uint64
	hashedBefore int
}

type usedColumn struct {
	column int
	// amount and time say that the loader can take a cell's number in place of its text.
	amount, time bool
}

// openParquet takes a file in which it can seek. The schema names the columns, whatever is said about a first row.
func (f opener) openParquet(ctx context.Context, content *io.SectionReader) (opened, error) {
	file, err := parquet.Open(content)
	if err != nil {
		return opened{}, err
	}
	if file.Rows() == 0 {
		return opened{}, errEmpty()
	}
	t := &parquetTable{file: file}
	if t.fields, err = file.Fields(ctx, sampleRows); err != nil {
		return opened{}, err
	}
	for _, typed := range f.options.typedColumns() {
		listed := slices.ContainsFunc(t.fields, func(field parquet.Field) bool { return headerKey(field.Name) == headerKey(typed) })
		if field, found := file.Find(typed); found && !listed {
			t.fields = append(t.fields, field)
		}
	}
	table, err := t.sample(ctx)
	if err != nil {
		return opened{}, err
	}
	return opened{
		layout: table, rest: t.next, pointed: true,
		use: func(l *loader) error { return t.use(ctx, l) },
		close: func() {
			t.blocks.stop()
			t.hashes.stop()
		},
	}, nil
}

func (f opener) openParquetStream(ctx context.Context, stream io.Reader, limit int64) (opened, error) {
	content, release, err := copyToSeek(stream, limit)
	if err != nil {
		return opened{}, err
	}
	table, err := f.openParquet(ctx, content)
	if err != nil {
		release()
		return opened{}, err
	}
	stop := table.close
	table.close = func() {
		stop()
		release()
	}
	return table, nil
}

func (t *parquetTable) sample(ctx context.Context) (layout, error) {
	table := layout{width: len(t.fields), nested: map[int]bool{}, data: make([]row, min(t.file.Rows(), sampleRows))}
	for i := range table.data {
		table.data[i] = row{line: i + 1, cells: make([]string, table.width), stored: new(stored)}
	}
	size := 0
	for column, field := range t.fields {
		table.header.cells = append(table.header.cells, trim(field.Name))
		if field.IsNested() {
			table.nested[column] = true
		}
		cells, err := t.file.First(ctx, field, sampleRows)
		if err != nil {
			return layout{}, err
		}
		for i, cell := range cells {
			if size += len(cell.Text); size > sampleRows*maxRowBytes {
				return layout{}, fault.New(fault.TooLarge, "the rows of the Parquet file are longer than 1 MiB, the limit for a row; export fewer columns")
			}
			r := &table.data[i]
			if r.cells[column] = trim(cell.Text); field.IsNumber() {
				storeNumber(r, column, cell)
			}
		}
	}
	return table, nil
}

func storeNumber(r *row, column int, cell parquet.Cell) {
	if cell.Text != "" {
		r.stored.numbers = append(r.stored.numbers, storedNumber{column: column, text: cell.Text, millionths: cell.Number})
	}
}

// use begins to decode the columns that a loader has chosen.
func (t *parquetTable) use(ctx context.Context, l *loader) (refusal error) {
	var fields []parquet.Field
	for column, field := range t.fields {
		uses := l.summary.Columns[column].Uses
		switch {
		case field.IsPlain() && (len(uses) > 0 || column == l.currencies.column):
			// The text is read where a time of day or a zone must be added to it.
			whole := field.IsInstant() || field.IsTimestamp() && l.times.fileZone == nil || field.IsDate() && l.columns.clock == none
			t.used = append(t.used, usedColumn{column, field.IsNumber() && slices.Contains(uses, "amount"), whole && column == l.columns.time})
			fields = append(fields, field)
		case len(uses) > 0:
			refusal = fault.New(fault.InvalidInput, "%s holds no text, number or time; if it is a struct, a map or a list, "+
				"name a value inside it by its path, with dots between the keys", l.table.label(column))
		}
	}
	l.prints.ofLine = func(line int) (uint64, error) { return t.hash(ctx, line) }
	t.times, t.block = &l.times, new(parquet.Block)
	t.row = row{line: len(l.table.data), cells: make([]string, len(t.fields)), stored: new(stored)}
	t.blocks = newRelay(ctx, 6, func(ctx context.Context) func(*parquet.Block) error { return t.file.Blocks(ctx, fields) })
	return refusal
}

func (t *parquetTable) next() (*row, error) {
	r := &t.row
	for r.line++; r.line > t.before+t.block.Rows; {
		t.before += t.block.Rows
		block, err := t.blocks.next()
		if err != nil {
			t.block = new(parquet.Block)
			return nil, err
		}
		t.block = block
	}
	r.stored.reset("")
	for i, c := range t.used {
		cell := t.block.Columns[i][r.line-t.before-1]
		switch r.cells[c.column] = trim(cell.Text); {
		case c.amount:
			storeNumber(r, c.column, cell)
		case c.time && cell.Number > 0:
			const day = int64(24 * time.Hour)
			field := &t.fields[c.column]
			t.when = t.times.place(&stamp{day: period.Day(cell.Number / day), clock: time.Duration(cell.Number % day), timed: field.IsTimestamp(), zoned: field.IsInstant()})
			r.stored.when = &t.when
		}
	}
	return r, nil
}

// hash is given the lines in their order.
func (t *parquetTable) hash(ctx context.Context, line int) (uint64, error) {
	if t.hashes == nil {
		t.hashes = newRelay(ctx, 0, t.file.Hashes)
	}
	for line > t.hashedBefore+len(t.window) {
		window, err := t.hashes.next()
		if err != nil {
			return 0, err
		}
		t.hashedBefore, t.window = t.hashedBefore+len(t.window), *window
	}
	return t.window[line-t.hashedBefore-1], nil
}
