package importer

import (
	"slices"
	"strings"

	"rollcall/service/message"
)

// layout is where the table lies among the first rows of a file.
type layout struct {
	// header has no cells in a file without one.
	header row
	// data is the rest of the sample.
	data []row
	// width is the number of columns.
	width int
	// nested is the columns that are paths into JSON. It is nil in any other format.
	nested map[int]bool
	// keys has the key by which each column is recognised. That of a nested column is empty,
	// since referrer.user_id is not the user.
	keys []string
	// streamed says that the rows come one by one, so that data has only the first, or none.
	streamed bool
}

// withKeys fills in keys.
func (l layout) withKeys() layout {
	headers := make([]string, l.width)
	for column := range headers {
		if !l.nested[column] {
			headers[column] = l.name(column)
		}
	}
	l.keys = headerKeys(headers)
	return l
}

// name is empty for a column without a header.
func (l layout) name(column int) string { return l.header.cell(column) }

func (l layout) label(column int) message.Message {
	return Column{Position: column + 1, Header: l.name(column)}.label()
}

// usualCells is how many cells the header has, or the shortest sampled row if that has more.
func (l layout) usualCells() int {
	if len(l.data) == 0 {
		return l.width
	}
	shortest := slices.MinFunc(l.data, func(a, b row) int { return len(a.cells) - len(b.cells) })
	return max(l.width, len(l.header.cells), len(shortest.cells))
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

// hasColumn reports whether a column passes a test in most of the first few rows.
func (l layout) hasColumn(test func(string) bool) bool {
	l.data = l.data[:min(len(l.data), previewRows)]
	width, _ := usualWidth(l.data)
	for column := range width {
		if l.most(column, test) {
			return true
		}
	}
	return false
}

// describe says what there is to choose from, for an error.
func (l layout) describe() message.Message {
	list := func(r row) message.Message { return quotedList(r.cells[:r.width()]) }
	listed := message.New("the columns are %s", list(l.header))
	if l.header.cells == nil {
		listed = message.New("no header was recognised, and the file begins with %s", list(l.data[0]))
	}
	// The list is cut short, and nested columns come last.
	for column := listedNames; column < l.width; column++ {
		path := l.name(column)
		if l.nested[column] && slices.Contains(userIDHeaders, headerKey(path[strings.LastIndexByte(path, '.')+1:])) {
			return message.Sense("columns and one more", "%s, such as %q", listed, path)
		}
	}
	return listed
}
