package importer

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"rollcall/service/message"
)

// aligned cuts lines whose columns are set apart by spaces. Since a cell may
// hold a space too, or be empty, a row is cut in the way that fits the header.
type aligned struct {
	lines *lines
	// header is nil in a file without one.
	header     []span
	headerLine int
	// gapped says that two spaces or more lie between all headers.
	gapped bool
	width  int
	spans  []span
	cells  []string
}

// span is the bytes of a cell within its line; in aligned.header, its columns on a screen.
type span struct {
	from, to int
	text     string
}

// newAligned finds the header among the lines looked at: it names known columns,
// and is cut into as many cells as the rows below it. Without one, the table is
// as wide as most rows are in words.
func newAligned(text *lines, names headerNames) source {
	var sample []string
	var phrases, words []row
	for trial := text.trial(); ; {
		line, err := trial.nextFilled()
		if err != nil {
			break
		}
		sample = append(sample, line)
		phrases = append(phrases, row{line: trial.number, cells: texts(nil, cutAtSpaces(nil, line, 2))})
		words = append(words, row{line: trial.number, cells: texts(nil, cutAtSpaces(nil, line, 1))})
	}
	a := &aligned{lines: text}
	a.width, _ = usualWidth(words)
	var best []int
	for i, line := range sample {
		for gap, header := range []row{1: words[i], 2: phrases[i]} {
			known, width := names.count(header.cells), len(header.cells)
			if known == 0 || width < 2 {
				continue
			}
			for _, cell := range header.cells {
				if names[headerKey(cell)] {
					known += strings.Count(cell, " ") // User ID is worth as much as User and ID
				}
			}
			fitting := 0
			for below := i + 1; below < len(sample); below++ {
				if len(phrases[below].cells) == width || len(words[below].cells) == width {
					fitting++
				}
			}
			if score := []int{min(fitting, 1), known, gap}; slices.Compare(score, best) > 0 {
				best, a.headerLine, a.width, a.gapped = score, header.line, width, gap == 2
				a.header = onScreen(line, cutAtSpaces(nil, line, gap))
			}
		}
	}
	return a.next
}

func (a *aligned) next() (row, error) {
	line, err := a.lines.nextFilled()
	if err != nil {
		return row{}, err
	}
	r := row{line: a.lines.number}
	switch {
	case r.line == a.headerLine:
		a.cells = texts(a.cells, a.header)
	case a.cut(line, 2), a.gapped && a.place(line), a.cut(line, 1):
	default:
		r.flaws = &flaws{cause: message.Errorf("spaces cut the row into %d cells, but the table has %d columns", len(a.cells), a.width)}
	}
	if len(a.cells) > maxColumns {
		return row{}, tooWide(r.line)
	}
	r.cells = a.cells
	return r, nil
}

func (a *aligned) cut(line string, gap int) bool {
	a.spans = cutAtSpaces(a.spans, line, gap)
	a.cells = texts(a.cells, a.spans)
	return len(a.cells) == a.width
}

// place finds the empty cells of a row, if each of the others stands under a header of its own.
func (a *aligned) place(line string) bool {
	a.cells = append(a.cells[:0], make([]string, a.width)...)
	under := 0
	for _, cell := range onScreen(line, cutAtSpaces(nil, line, 2)) {
		for under < len(a.header) && a.header[under].to <= cell.from {
			under++
		}
		if under == len(a.header) || a.cells[under] != "" || under+1 < len(a.header) && a.header[under+1].from < cell.to {
			return false
		}
		if header := a.header[under]; cell.from != header.from && cell.to != header.to {
			return false
		}
		a.cells[under] = cell.text
	}
	return true
}

// cutAtSpaces cuts at a tab or at gap spaces in a row. A quoted cell stays whole,
// and so does a date with its time or in brackets. It stops one cell past the limit.
func cutAtSpaces(spans []span, line string, gap int) []span {
	spans = spans[:0]
	for at := 0; at < len(line) && len(spans) <= maxColumns; {
		if line[at] == ' ' || line[at] == '\t' {
			at++
			continue
		}
		from := at
		at += enclosed(line[at:])
		for at < len(line) && line[at] != ' ' && line[at] != '\t' {
			at++
		}
		if n := len(spans); n > 0 && from-spans[n-1].to == 1 && line[from-1] == ' ' &&
			(gap > 1 || continuesTime(spans[n-1].text, line[from:at])) {
			from, spans = spans[n-1].from, spans[:n-1]
		}
		spans = append(spans, span{from, at, line[from:at]})
	}
	return spans
}

// longestTime is more bytes than any date takes with its time and zone.
const longestTime = 100

// enclosed is the length of the quoted text, or of the date in brackets, that a text begins with, else 0.
func enclosed(text string) int {
	switch text[0] {
	case '"':
		for at := 1; at < len(text); at++ {
			// Apache writes a quote within quotes as \".
			if text[at] == '"' && (text[at-1] != '\\' || !strings.Contains(text[at+1:], `"`)) {
				return at + 1
			}
		}
	case '[':
		if end := strings.IndexByte(text[:min(len(text), longestTime)], ']') + 1; end > 0 && isDate(text[:end]) {
			return end
		}
	}
	return 0
}

// zoneNames tells the name after an offset, in +0800 CST, from the next cell, in +0800 GET.
var zoneNames = strings.Fields(`UTC GMT WET WEST BST CET CEST EET EEST MSK IST IDT PKT CST HKT SGT JST KST WIB WITA WIT AWST ACST ACDT
	AEST AEDT NZST NZDT WAT CAT EAT SAST NST NDT AST ADT EST EDT CDT MST MDT PST PDT AKST AKDT HST`)

// continuesTime reports whether word is the clock, the PM or the zone of the date before it.
func continuesTime(date, word string) bool {
	if len(date) > longestTime || !strings.Contains(word, ":") && !strings.Contains(date, ":") {
		return false
	}
	if _, err := parseStamp(date + " " + word); err != nil {
		return false
	}
	if before, err := parseStamp(date); err == nil && before.zoned {
		return slices.Contains(zoneNames, word) || word[0] == '(' || strings.Count(date, "(") > strings.Count(date, ")")
	}
	return true
}

func texts(cells []string, spans []span) []string {
	cells = cells[:0]
	for _, s := range spans {
		text := s.text
		if len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' {
			text = text[1 : len(text)-1]
		}
		cells = append(cells, trim(text))
	}
	return cells
}

// onScreen turns byte offsets into the columns that a terminal would show.
func onScreen(line string, spans []span) []span {
	offset, column := 0, 0
	for i, s := range spans {
		from := column + uniseg.StringWidth(line[offset:s.from])
		offset, column = s.to, from+uniseg.StringWidth(s.text)
		spans[i].from, spans[i].to = from, column
	}
	return spans
}
