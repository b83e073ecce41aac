package importer

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"rollcall/service/message"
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

// The values of Options.Header.
const (
	headerYes = "yes"
	headerNo  = "no"
)

// findLayout finds the header where the options say, by its names or, failing that, by how it differs from the data.
func (f opener) findLayout(rows []row, underlined []int) layout {
	at, known := f.names.findHeader(rows)
	switch {
	case f.options.Header == headerYes:
		// Only a plain title is passed over: one word of a later row may be a user's name.
		if at < 0 || known < 2 && rows[0].width() >= rows[at].width() {
			at = 0
		}
	case f.options.Header != headerNo && at < 0:
		if at = f.findUnknownHeader(rows, underlined); at >= 0 {
			f.summary.addNote(message.Advice("header", "may be data", "Line %d (%s) was taken as the header. If it is data, pass --header no.",
				rows[at].line, shorten(strings.Join(rows[at].cells, ", "))))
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
		f.summary.note("The header is on line %d; the text above it was passed over.", rows[at].line)
	}
	header := rows[at]
	width := header.width()
	if usual, _ := usualWidth(rows[at+1:]); usual > width && (usual <= len(header.cells) || f.options.Header == headerYes) {
		width = usual // the last columns have no name
	}
	return layout{header: header, data: rows[at+1:], width: max(width, 1)}
}

// findUnknownHeader looks for a row of words that has a rule below it, or stands above
// dates or above ids that are plainly such. It gives -1 if the first row is data,
// with a note if that is in doubt.
func (f opener) findUnknownHeader(rows []row, underlined []int) int {
	if column, err := strconv.Atoi(f.options.TimeColumn); err == nil {
		first := slices.IndexFunc(rows, func(r row) bool { return hasDigit(r.cell(column - 1)) })
		if first > 0 && rows[first-1].cell(column-1) != "" && !slices.ContainsFunc(rows[first-1].cells, allDigits) {
			return first - 1
		}
		return -1
	}
	column := max(slices.IndexFunc(rows[len(rows)-1].cells, isFilled), 0)
	if position, err := strconv.Atoi(f.options.UserColumn); err == nil {
		column = position - 1
	}
	width, _ := usualWidth(rows)
	isTitle := func(r row) bool { return r.width() < width || width == 1 && isPhrase(r.cell(0)) }
	// top is the first row that is no title. The header is that row, or one above it.
	top := slices.IndexFunc(rows, func(r row) bool { return !isTitle(r) })
	if top < 0 {
		top = len(rows) - 1
	}
	for at := min(top, len(rows)-2); at >= 0; at-- {
		r := rows[at]
		if r.width() >= width && !looksLikeID(r.cell(column)) && (slices.Contains(underlined, r.line) || f.namesAColumn(rows[at:])) {
			return at
		}
	}
	// The ids begin after the last row that cannot be one.
	first := len(rows)
	for first > 0 && looksLikeID(rows[first-1].cell(column)) {
		first--
	}
	doubted := rows[0]
	if first > 0 && first < len(rows) && first-1 <= top {
		doubted = rows[first-1]
		if label := doubted.cell(column); width > 1 && len(label) > len("NA") && !hasDigit(label) || width == 1 && isPhrase(label) {
			return first - 1
		}
	}
	label := doubted.cell(column)
	aboveNumbers := len(rows) > 1 && !allDigits(label) && !slices.ContainsFunc(rows[1:], func(r row) bool { return !allDigits(r.cell(column)) })
	if label != "" && (!looksLikeID(label) || aboveNumbers) {
		f.summary.addNote(message.Advice("header", "may be a header", "%q on line %d was read as a user. If it is a header, pass --header yes.",
			shorten(label), doubted.line))
	}
	return -1
}

// namesAColumn reports whether the first row, and no other, has the name that an option such as --dimension 2=country gives its column.
func (f opener) namesAColumn(rows []row) bool {
	return slices.ContainsFunc(f.options.namedColumns(), func(typed typedColumn) bool {
		name := typed.name
		position, err := strconv.Atoi(typed.column)
		named := func(r row) bool { return headerKey(r.cell(position-1)) == headerKey(name) }
		return err == nil && name != "" && named(rows[0]) && !slices.ContainsFunc(rows[1:], named)
	})
}

// looksLikeID reports whether a cell is unlike a header: it has a digit or is an email address, and is no phrase.
func looksLikeID(cell string) bool {
	return (hasDigit(cell) || strings.Contains(cell, "@")) && !isPhrase(cell)
}

// isPhrase reports whether text reads as a title and not as an id: it has a space, or Chinese.
func isPhrase(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || unicode.Is(unicode.Han, r) })
}
