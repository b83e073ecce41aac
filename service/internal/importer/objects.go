package importer

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// objectTable makes rows of JSON objects, with a column for each key and then for each path.
type objectTable struct {
	header []string
	// columns remembers the column of each spelling of a key, or none.
	columns map[string]int
	// byKey has the first column for each headerKey, leaving out the nested ones.
	byKey map[string]int
	// paths has the column of each path that is read, and none for those on the way to one.
	paths  map[string]int
	nested map[int]bool
	// typed is the columns that the options name, and awaited those of them that no object has had yet.
	typed   []string
	awaited []awaitedColumn
	cells   []string
	stored  stored
}

type awaitedColumn struct {
	column int
	option string
}

// maxKeys bounds the columns, since some files use ids as keys.
const maxKeys = 1 << 12

func newObjectTable(options Options) *objectTable {
	return &objectTable{columns: map[string]int{}, byKey: map[string]int{}, paths: map[string]int{}, nested: map[int]bool{}, typed: options.typedColumns()}
}

// tabulate takes the columns from the first objects.
func (f opener) tabulate(next records) (opened, error) {
	t := newObjectTable(f.options)
	next = next.withinLimit()
	var sample []record
	for len(sample) < sampleRows {
		r, err := next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return opened{}, err
		}
		sample = append(sample, r)
		t.learn(r)
	}
	for _, r := range sample {
		r.each(func(key string, value gjson.Result) { t.learnPaths(key, value, 2) })
	}
	if f.options.readsMessages() && isLog(sample) {
		rest := source(func() (row, error) {
			r, err := next()
			return t.emptyRow(r), err
		})
		return opened{layout: t.layout(sample), rest: rest.stream(), isLog: true}, nil
	}
	if err := t.checkSample(sample, f.names); err != nil {
		return opened{}, err
	}
	// A sparse dimension, amount or property may first appear far into the file.
	for _, typed := range f.options.namedColumns() {
		key := typed.column
		if (len(sample) == sampleRows || f.absent != nil) && t.lacks(key) && !f.partitions.has(key) {
			t.awaited = append(t.awaited, awaitedColumn{len(t.header), typed.option})
			t.follow(key, t.addColumn(key))
		}
	}
	table := t.layout(sample)
	t.followOnlyTyped()
	rest := source(func() (row, error) {
		r, err := next()
		for ; errors.Is(err, io.EOF) && len(t.awaited) > 0; t.awaited = t.awaited[1:] {
			absent := typedColumn{option: t.awaited[0].option, column: t.header[t.awaited[0].column]}
			if f.absent == nil {
				return row{}, badValue(absent.option, message.New("no object in the file has the key %q", absent.column))
			}
			f.absent[absent]++
		}
		if err != nil {
			return row{}, err
		}
		return t.row(r), nil
	})
	return opened{layout: table, rest: rest.stream(), pointed: true}, nil
}

func (t *objectTable) layout(sample []record) layout {
	table := layout{header: row{cells: t.header}, width: len(t.header), nested: t.nested}
	for _, r := range sample {
		table.data = append(table.data, new(t.row(r)).clone())
	}
	return table
}

// lacks reports whether no column has the header that an option names.
func (t *objectTable) lacks(typed string) bool {
	return !allDigits(typed) && !slices.ContainsFunc(t.header, func(header string) bool { return headerKey(header) == headerKey(typed) })
}

// withinLimit refuses an object that has more keys than a row may have columns.
func (next records) withinLimit() records {
	return func() (record, error) {
		r, err := next()
		keys := 0
		if len(r.value.Raw) > maxColumns { // a shorter one need not be counted
			r.each(func(string, gjson.Result) { keys++ })
		}
		if keys > maxColumns {
			return record{}, tooWide(r.line)
		}
		return r, err
	}
}

func (t *objectTable) checkSample(sample []record, names headerNames) (err error) {
	switch {
	case len(sample) > 0 && sample[0].flaw != nil && len(t.header) == 0:
		return fault.New(fault.InvalidInput, "line %d: %w", sample[0].line, sample[0].flaw)
	case len(t.header) == 0:
		return errEmpty()
	case len(sample) == 1 && names.count(t.header) == 0:
		sample[0].each(func(key string, value gjson.Result) {
			if value.IsArray() && err == nil {
				err = fault.New(fault.InvalidInput, "the rows are nested under the key %q; take them out, as jq '.[%s]' does",
					shorten(key), strconv.Quote(shorten(key)))
			}
		})
	}
	return err
}

// each visits the members. An item of an array of ids is its own one member.
func (r record) each(visit func(key string, value gjson.Result)) {
	switch {
	case r.value.IsObject():
		r.value.ForEach(func(key, value gjson.Result) bool {
			visit(key.Str, value)
			return true
		})
	case r.flaw == nil:
		visit(bareIDHeaders[0], r.value)
	}
}

// learn adds columns. userId and user_id are one, unless an object has both.
func (t *objectTable) learn(r record) {
	var taken []int
	var fresh []string
	r.each(func(key string, _ gjson.Result) {
		if column, known := t.columns[key]; known {
			taken = append(taken, column)
		} else {
			fresh = append(fresh, key)
		}
	})
	for _, key := range fresh {
		if _, repeated := t.columns[key]; repeated || len(t.columns) == maxKeys {
			continue
		}
		column := t.alike(key)
		if column == none || slices.Contains(taken, column) {
			column = t.addColumn(trim(strings.Clone(key)))
		}
		t.columns[key], taken = column, append(taken, column)
	}
}

func (t *objectTable) addColumn(header string) int {
	if t.alike(header) == none {
		t.byKey[headerKey(header)] = len(t.header)
	}
	t.header = append(t.header, header)
	return len(t.header) - 1
}

func (t *objectTable) alike(key string) int {
	if column, known := t.byKey[headerKey(key)]; known {
		return column
	}
	return none
}

func (t *objectTable) column(key string) int {
	column, known := t.columns[key]
	if !known && len(t.columns) >= maxKeys {
		return none
	}
	if !known {
		column = t.alike(key)
		t.columns[strings.Clone(key)] = column
	}
	return column
}

// member is a key of an object, and its value.
type member struct {
	key   string
	value gjson.Result
}

// emptyRow is a record's row before its cells are filled.
func (t *objectTable) emptyRow(from record) row {
	t.cells = append(t.cells[:0], make([]string, len(t.header))...)
	r := row{line: from.line, cells: t.cells, stored: t.stored.reset(from.value.Raw)}
	if from.flaw != nil {
		r.flaws = &flaws{cause: from.flaw}
	}
	return r
}

func (t *objectTable) row(from record) row {
	r := t.emptyRow(from)
	var nested []member
	from.each(func(key string, value gjson.Result) {
		if t.fill(&r, t.column(key), value); value.Type == gjson.JSON && len(t.paths) > 0 {
			nested = append(nested, member{key, value})
		}
	})
	for _, m := range nested {
		t.fillPaths(&r, m.key, m.value)
	}
	return r
}

var errKeyTwice = message.Errorf("the object has this key twice, with different values")

// nestedValue is the flaw of a cell that holds an object or a list. Most lie in
// columns that are not used, so it is put into words only when asked.
type nestedValue string

func (v nestedValue) Words() message.Message {
	return message.New("%s is a nested object or list; name a value inside it by its path, with dots between the keys", shorten(string(v)))
}

func (v nestedValue) Error() string { return v.Words().String() }

func (t *objectTable) fill(r *row, column int, value gjson.Result) {
	if len(t.awaited) > 0 {
		t.awaited = slices.DeleteFunc(t.awaited, func(c awaitedColumn) bool { return c.column == column })
	}
	if column == none || value.Type == gjson.Null {
		return
	}
	text := value.Raw
	switch value.Type {
	case gjson.String:
		text = trim(value.Str)
	case gjson.Number:
		r.stored.numbers = append(r.stored.numbers, storedNumber{column: column, text: text})
		text = plainNumber(text)
	case gjson.JSON:
		r.markUnusable(column, nestedValue(text))
	case gjson.Null, gjson.True, gjson.False:
	}
	if before := r.cells[column]; before != "" && before != text {
		r.markUnusable(column, errKeyTwice)
	}
	r.cells[column] = text
}

// plainNumber writes out 1.2345E4, as Java prints a double. If that would make
// up digits, it keeps an exponent, by which a rounded id or time is refused.
func plainNumber(number string) string {
	at := lengthBefore(number, 'e', 'E')
	if at == len(number) {
		return number
	}
	value, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return number
	}
	plain, digits := strconv.FormatFloat(value, 'f', -1, 64), len(strings.Replace(number[:at], ".", "", 1))
	if whole, _, _ := strings.Cut(plain, "."); len(whole) <= min(digits, exactDigits) {
		return plain
	}
	return strconv.FormatFloat(value, 'E', -1, 64)
}
