package importer

import (
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// delimited cuts lines at a separator. Rows with quoted cells go through
// encoding/csv; the rest need only be split, which is several times faster and
// leaves a quote inside a cell (5" disk, JSON in a TSV) alone.
type delimited struct {
	lines     *lines
	separator string
	cells     []string
	feed      *quotedFeed
	quoted    *csv.Reader
	// padding is spaces around a separator that follows a closing quote.
	padding *regexp.Regexp
}

func newDelimited(text *lines, separator rune) source {
	d := &delimited{lines: text, separator: string(separator), feed: &quotedFeed{lines: text}}
	d.quoted = newCSVReader(d.feed, separator)
	d.padding = regexp.MustCompile(`" *(` + regexp.QuoteMeta(d.separator) + `|$) *|(?:^|(` + regexp.QuoteMeta(d.separator) + `)) +"`)
	return d.next
}

func newCSVReader(r io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.ReuseRecord = true
	reader.TrimLeadingSpace = separator != '\t' // it would swallow the tabs of empty cells
	return reader
}

func (d *delimited) next() (row, error) {
	for {
		line, err := d.lines.nextFilled()
		if err != nil {
			return row{}, err
		}
		r := row{line: d.lines.number}
		if d.split(line) {
			r.cells = d.cells
		} else if r, err = d.readQuoted(line); err != nil {
			return row{}, err
		}
		if len(r.cells) > maxColumns {
			return row{}, tooWide(r.line)
		}
		if !r.blank() {
			return r, nil
		}
	}
}

// split reports false at a cell that opens with a quote. It stops one cell past the limit.
func (d *delimited) split(line string) bool {
	d.cells = d.cells[:0]
	for more := true; more && len(d.cells) <= maxColumns; {
		var cell string
		cell, line, more = d.cut(line)
		if cell = trim(cell); cell != "" && cell[0] == '"' {
			return false
		}
		d.cells = append(d.cells, cell)
	}
	return true
}

// cut is strings.Cut, whose search takes longer to start than a short cell does to scan.
func (d *delimited) cut(line string) (cell, rest string, more bool) {
	if len(d.separator) > 1 {
		return strings.Cut(line, d.separator)
	}
	for i, separator := 0, d.separator[0]; i < len(line); i++ {
		if line[i] == separator {
			return line[:i], line[i+1:], true
		}
	}
	return line, "", false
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
		r.flaw = message.Errorf(`a quote (") is not closed or is out of place in %q`, shorten(line))
		cells = nil
	}
	for i, cell := range cells {
		cells[i] = trim(cell)
	}
	r.cells = cells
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
