package importer

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strings"
	"unicode"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// delimited cuts lines at a separator. Rows with escaped, padded or unclosed quotes
// go through encoding/csv; the rest need only be split, which is several times
// faster and leaves a quote inside a cell (5" disk, JSON in a TSV) alone.
type delimited struct {
	// row is the last one that was read.
	row
	lines     *lines
	separator string
	feed      *quotedFeed
	quoted    *csv.Reader
	// padding is spaces around a separator that follows a closing quote.
	padding *regexp.Regexp
	// simpleQuotes says that the separator suits splitQuoted: it is one byte, and encoding/csv would not skip it as a space.
	simpleQuotes bool
}

func newDelimited(text *lines, separator rune) source {
	d := newCutter(text, separator)
	return func() (row, error) {
		err := d.next()
		return row{line: d.line, cells: d.cells, flaws: d.flaws}, err
	}
}

func newCutter(text *lines, separator rune) *delimited {
	d := &delimited{lines: text, separator: string(separator), feed: &quotedFeed{lines: text}}
	d.quoted = newCSVReader(d.feed, separator)
	d.simpleQuotes = len(d.separator) == 1 && (separator == '\t' || !unicode.IsSpace(separator))
	d.padding = regexp.MustCompile(`" *(` + regexp.QuoteMeta(d.separator) + `|$) *|(?:^|(` + regexp.QuoteMeta(d.separator) + `)) +"`)
	return d
}

func newCSVReader(r io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.ReuseRecord = true
	reader.TrimLeadingSpace = separator != '\t' // it would swallow the tabs of empty cells
	return reader
}

// next reads a row that is not blank into d.row.
func (d *delimited) next() error {
	for {
		line, err := d.lines.nextFilled()
		if err != nil {
			return err
		}
		d.line, d.flaws = d.lines.number, nil
		if !d.split(line) && !d.splitQuoted(line) {
			if d.row, err = d.readQuoted(line); err != nil {
				return err
			}
		}
		if len(d.cells) > maxColumns {
			return tooWide(d.line)
		}
		if !d.blank() {
			return nil
		}
	}
}

// split reports false at a cell that opens with a quote. It stops one cell past the limit.
func (d *delimited) split(line string) bool {
	cells, separator := d.cells[:0], d.separator
	for len(cells) <= maxColumns {
		var end int
		if len(separator) == 1 {
			end = lengthBefore(line, separator[0], separator[0])
		} else if end = strings.Index(line, separator); end < 0 {
			end = len(line)
		}
		cell := line[:end]
		// Testing before the call to trim saves that call for nearly every cell.
		if cell != "" && (!isVisibleASCII(cell[0]) || !isVisibleASCII(cell[end-1])) {
			cell = trim(cell)
		}
		if cell != "" && cell[0] == '"' {
			return false
		}
		if cells = append(cells, cell); end == len(line) {
			break
		}
		line = line[end+len(separator):]
	}
	d.cells = cells
	return true
}

// splitQuoted is split for a line whose only quotes stand right around whole cells.
// It reports false for any other, and for one with too many cells.
func (d *delimited) splitQuoted(line string) bool {
	for d.cells = d.cells[:0]; d.simpleQuotes && len(d.cells) < maxColumns; line = line[1:] {
		var cell string
		if strings.HasPrefix(line, `"`) {
			end := 1 + lengthBefore(line[1:], '"', '"')
			if end == len(line) {
				return false
			}
			cell, line = line[1:end], line[end+1:]
		} else {
			end := lengthBefore(line, d.separator[0], '"')
			cell, line = line[:end], line[end:]
		}
		if d.cells = append(d.cells, trim(cell)); line == "" || line[0] != d.separator[0] {
			return line == ""
		}
	}
	return false
}

func (d *delimited) readQuoted(line string) (row, error) {
	r := row{line: d.lines.number}
	line = strings.TrimPrefix(line, "\uFEFF") // where files were joined
	d.feed.start(line)
	cells, err := d.quoted.Read()
	_, misquoted := errors.AsType[*csv.ParseError](err)
	switch {
	case d.feed.err != nil:
		return r, d.feed.err
	case misquoted && d.lines.number > r.line:
		// Skipping this row would silently take good ones with it.
		return r, fault.New(fault.InvalidInput, `line %d opens a quote (") that is never properly closed, so the rows after it cannot be told apart`, r.line)
	case misquoted && strings.Count(line, `"`)%2 == 0:
		cells, err = d.readLoosely(line)
	}
	if err != nil {
		r.flaws = &flaws{cause: message.Errorf(`a quote (") is not closed or is out of place in %q`, shorten(line))}
		cells = nil
	}
	for i, cell := range cells {
		cells[i] = trim(cell)
	}
	d.cells = append(d.cells[:0], cells...) // encoding/csv reuses its slice
	r.cells = d.cells
	return r, nil
}

// readLoosely forgives what is typed by hand: spaces outside quotes, and quotes within a cell.
func (d *delimited) readLoosely(line string) ([]string, error) {
	tight := d.padding.ReplaceAllStringFunc(line, func(padded string) string { return strings.ReplaceAll(padded, " ", "") })
	reader := newCSVReader(strings.NewReader(tight), d.quoted.Comma)
	reader.LazyQuotes = true
	cells, err := reader.Read()
	for _, cell := range cells {
		if strings.Contains(cell, `"`) && strings.Contains(cell, d.separator) {
			return nil, csv.ErrQuote // it may be two cells run together
		}
	}
	return cells, err
}

// quotedFeed gives encoding/csv one line for each read, so that it takes no
// more lines than its row has.
type quotedFeed struct {
	lines  *lines
	buffer []byte
	unread []byte
	size   int
	err    error
}

func (f *quotedFeed) start(line string) {
	f.size = 0
	f.load(line)
}

func (f *quotedFeed) load(line string) {
	f.buffer = append(append(f.buffer[:0], line...), '\n')
	f.unread = f.buffer
	f.size += len(f.buffer)
}

func (f *quotedFeed) Read(p []byte) (int, error) {
	if len(f.unread) == 0 {
		if f.size > maxRowBytes {
			return 0, io.EOF
		}
		line, err := f.lines.next()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				f.err = err
			}
			return 0, io.EOF
		}
		f.load(line)
	}
	n := copy(p, f.unread)
	f.unread = f.unread[n:]
	return n, nil
}
