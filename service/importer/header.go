package importer

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// findHeader gives the index of the row that names the most known columns, and
// how many it names. Of equals, the first that is as wide as the table wins.
func (names headerNames) findHeader(rows []row) (index, known int) {
	width, _ := usualWidth(rows)
	index = -1
	for i, r := range rows {
		count := names.count(r.cells)
		if count == 1 && !mayBeHeader(rows, i, width) {
			continue
		}
		if count > known || count > 0 && count == known && rows[index].width() < width && r.width() >= width {
			index, known = i, count
		}
	}
	return index, known
}

// mayBeHeader keeps one word from making a header of a row amid the data, as a
// user called "member" would: what stands right above a header is not a row of the table.
func mayBeHeader(rows []row, i, width int) bool {
	if i == 0 {
		return true
	}
	above := rows[i-1]
	if width > 1 && above.width() != width || i == 1 && width > 1 && !slices.ContainsFunc(above.cells, hasDigit) {
		return true
	}
	setApart := above.line+1 < rows[i].line
	return !slices.ContainsFunc(rows[:i], func(r row) bool { return allDigits(r.cell(0)) }) &&
		(setApart || above.width() != width || width == 1 && isPhrase(above.cell(0)))
}

// layout is where the table lies among the first rows of a file.
type layout struct {
	// header has no cells in a file without one.
	header row
	// data is the rest of the sample.
	data []row
	// width is the number of columns.
	width int
}

// findLayout finds the header by its names or, failing that, by how it differs from the data.
func findLayout(rows []row, options Options, names headerNames, summary *Summary) layout {
	at, _ := names.findHeader(rows)
	if at < 0 {
		if at = findUnknownHeader(rows, options, summary); at >= 0 {
			summary.note("Line %d (%s) was taken as the header.", rows[at].line, shorten(strings.Join(rows[at].cells, ", ")))
		}
	}
	if at < 0 {
		width, _ := usualWidth(rows)
		for _, r := range rows {
			if len(r.cells) == len(rows[0].cells) && width > 1 {
				width = max(width, r.width()) // the last column may be mostly empty
			}
		}
		return layout{data: rows, width: max(width, 1)}
	}
	if at > 0 {
		summary.note("The header is on line %d; the text above it was passed over.", rows[at].line)
	}
	header := rows[at]
	width := header.width()
	if usual, _ := usualWidth(rows[at+1:]); usual > width && usual <= len(header.cells) {
		width = usual // the last columns have no name
	}
	return layout{header: header, data: rows[at+1:], width: width}
}

// findUnknownHeader looks for words above a column that is otherwise dates, or
// ids with digits in them. It gives -1 if the first row is data.
func findUnknownHeader(rows []row, options Options, summary *Summary) int {
	if column, err := strconv.Atoi(options.TimeColumn); err == nil {
		first := slices.IndexFunc(rows, func(r row) bool { return hasDigit(r.cell(column - 1)) })
		if first > 0 && rows[first-1].cell(column-1) != "" && !slices.ContainsFunc(rows[first-1].cells, allDigits) {
			return first - 1
		}
		return -1
	}
	column := max(slices.IndexFunc(rows[len(rows)-1].cells, isFilled), 0)
	if position, err := strconv.Atoi(options.UserColumn); err == nil {
		column = position - 1
	}
	width, _ := usualWidth(rows)
	// The ids begin after the last row that cannot be one.
	first := len(rows)
	for first > 0 && hasDigit(rows[first-1].cell(column)) && !isPhrase(rows[first-1].cell(column)) {
		first--
	}
	if first == 0 || first == len(rows) {
		return -1
	}
	top := rows[first-1]
	titled := !slices.ContainsFunc(rows[:first-1], func(r row) bool {
		return r.width() >= width && (width > 1 || !isPhrase(r.cell(0)))
	})
	label := top.cell(column)
	switch {
	case !titled || label == "":
		return -1
	case width > 1 && len(label) > len("NA") && !hasDigit(label), width == 1 && isPhrase(label):
		return first - 1
	}
	summary.note("%q on line %d was read as a user. If it is a header, name it with --user-column.", shorten(label), top.line)
	return -1
}

// isPhrase reports whether text reads as a title and not as an id: it has a space, or Chinese.
func isPhrase(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || unicode.Is(unicode.Han, r) })
}

// name is empty for a column without a header.
func (l layout) name(column int) string { return l.header.cell(column) }

func (l layout) label(column int) string {
	return Column{Position: column + 1, Header: l.name(column)}.label()
}

// most reports whether most of the sampled cells of a column that are not empty pass a test.
func (l layout) most(column int, test func(string) bool) bool {
	lead := 0
	for _, r := range l.data {
		switch cell := r.cell(column); {
		case cell == "":
		case test(cell):
			lead++
		default:
			lead--
		}
	}
	return lead > 0
}

// describe says what there is to choose from, for an error.
func (l layout) describe() string {
	intro, cells := "the columns are ", l.header.cells
	if cells == nil {
		intro, cells = "no header was recognised, and the file begins with ", l.data[0].cells
	}
	return intro + quotedList(cells[:(&row{cells: cells}).width()])
}
