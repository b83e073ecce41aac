package importer

import (
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// nullPartition is how Hive spells NULL in a path.
const nullPartition = "__HIVE_DEFAULT_PARTITION__"

// dayPartitions is the usual names of a partition by day, as headerKey spells them.
var dayPartitions = []string{"eventdate", "dt", "ds", "date", "day", "pt", "日期"}

// partition is a folder such as dt=2026-12-01: a column that has one value in all the rows below it.
type partition struct{ name, value string }

// partitions is those of a file, by the headerKey of their names.
type partitions map[string]partition

// findPartitions lets the inner folder win where two have the same name.
func findPartitions(folder string) partitions {
	found := partitions{}
	for part := range strings.SplitSeq(filepath.ToSlash(folder), "/") {
		name, value, paired := strings.Cut(part, "=")
		if value == nullPartition {
			value = ""
		}
		if name = unescapePartition(name); paired && headerKey(name) != "" && !allDigits(name) {
			found[headerKey(name)] = partition{name, unescapePartition(value)}
		}
	}
	return found
}

// unescapePartition leaves alone a percent sign that begins no escape, as in rate=5%.
func unescapePartition(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		text = plain
	}
	return trim(text)
}

func (p partitions) has(typed string) bool { return p[headerKey(typed)].name != "" }

// day gives the partition that dates the rows, and the keys of those that it is made from. It has none if there is no such partition.
func (p partitions) day() (partition, []string) {
	keys := slices.Clone(dayPartitions)
	for _, key := range slices.Sorted(maps.Keys(p)) {
		if hasTimeEnding(key) || timeWord.MatchString(p[key].name) {
			keys = append(keys, key)
		}
	}
	for _, key := range keys {
		if isDate(p[key].value) {
			return p[key], []string{key}
		}
	}
	if parts := []string{"year", "month", "day"}; p.has("year") && p.has("month") && p.has("day") {
		return partition{strings.Join(parts, "/"), p["year"].value + "-" + p["month"].value + "-" + p["day"].value}, parts
	}
	// One that should hold a day and does not makes bad rows, which can be skipped.
	for _, key := range keys {
		if p.has(key) && (p[key].value == "" || slices.Contains(dayPartitions, key)) {
			return p[key], []string{key}
		}
	}
	return partition{}, nil
}

// hash tells the rows of one partition from the same rows in another. It is 0 if there is
// none but the day, which a batch takes into every fingerprint itself.
func (p partitions) hash() (sum uint64) {
	_, dating := p.day()
	for key, each := range p {
		if !slices.Contains(dating, key) {
			sum += xxhash.Sum64String(key + "=" + each.value)
		}
	}
	return sum
}

// used is the partitions that the options name, that name the event or that give the day. A column
// of the file comes before any of them. The options that it returns have the day's as their time column.
func (p partitions) used(table layout, options Options) ([]partition, Options) {
	var used []partition
	take := func(name string) {
		isOwn := slices.ContainsFunc(table.header.cells, func(header string) bool { return headerKey(header) == headerKey(name) })
		if each := p[headerKey(name)]; p.has(name) && !isOwn && !slices.Contains(used, each) {
			used = append(used, each)
		}
	}
	for _, typed := range options.typedColumns() {
		take(typed)
	}
	if own, err := table.choose("", "", eventHeaders); own == none && err == nil && options.Event+options.EventColumn+options.Tag == "" {
		for _, key := range slices.Concat(eventHeaders...) {
			take(key)
		}
	}
	day, keys := p.day()
	if keys == nil || options.TimeColumn != "" || options.Date != "" {
		return used, options
	}
	// The error is that of a file with two columns of times, of which the user must choose.
	c, _ := chooseColumns(table.with(used).withKeys(), options)
	if c.time != none || c.chooseTime(table, options) != nil || !c.events && len(c.dimensions) == 0 {
		return used, options
	}
	if !slices.Contains(used, day) {
		used = append(used, day)
	}
	options.TimeColumn = strconv.Itoa(table.width + slices.Index(used, day) + 1)
	return used, options
}

// with has a column after its own for each partition.
func (l layout) with(used []partition) layout {
	names := make([]string, len(used))
	for i, each := range used {
		names[i] = each.name
	}
	wide := layout{header: l.header, width: l.width + len(used), nested: l.nested}
	wide.header.cells = insertCells(nil, l.header.cells, l.width, names)
	for _, r := range l.data {
		r.cells = insertCells(nil, r.cells, l.width, partitionValues(used))
		wide.data = append(wide.data, r)
	}
	return wide
}

func partitionValues(used []partition) (values []string) {
	for _, each := range used {
		values = append(values, each.value)
	}
	return values
}

// insertCells puts some cells after the first width of a row. Any that it has beyond those come last, so it stays too wide.
func insertCells(into, cells []string, width int, inserted []string) []string {
	own := min(len(cells), width)
	into = append(append(into, cells[:own]...), make([]string, width-own)...)
	return append(append(into, inserted...), cells[own:]...)
}

// widened gives the rows of a table with the cells of its partitions.
func (next stream) widened(table layout, used []partition) stream {
	values, header := partitionValues(used), table.header.cells[:table.header.width()]
	var wide row
	return func() (*row, error) {
		r, err := next()
		for err == nil && len(header) > 0 && slices.Equal(r.cells[:r.width()], header) {
			r, err = next() // with the partitions' values, the header of a joined file would pass for a row
		}
		if err != nil {
			return nil, err
		}
		cells := insertCells(wide.cells[:0], r.cells, table.width, values)
		wide, wide.cells = *r, cells
		return &wide, nil
	}
}

// partitioned adds to a table the partitions that are used, and tells the loader of them.
func (l *loader) partitioned(p partitions, table layout, rows stream) (layout, stream) {
	if len(p) == 0 {
		return table, rows
	}
	l.prints.partitions = p.hash()
	used, options := p.used(table.withKeys(), l.options)
	if len(used) == 0 {
		return table, rows
	}
	if table.width == 1 && options.UserColumn == "" {
		options.UserColumn = "1" // a list of ids is still one
	}
	l.options, l.prints.ownWidth = options, table.width
	return table.with(used), rows.widened(table, used)
}
