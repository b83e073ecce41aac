package importer

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/write"
	"rollcall/service/message"
)

// Lines gives each line of a stream as soon as it is whole, and then any error. Of a line that is too long for a row it
// gives only enough to show that. Unlike the other methods, it may run beside them.
func (s *Rows) Lines(input io.Reader) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		text, err := s.decodeAtOnce(input)
		if err != nil {
			yield("", err)
			return
		}
		scanner := bufio.NewScanner(text)
		scanner.Buffer(make([]byte, 64<<10), 2*maxRowBytes)
		cutter := lineCutter{failed: func() bool { return scanner.Err() != nil }}
		scanner.Split(cutter.split)
		for scanner.Scan() {
			if !yield(scanner.Text(), nil) {
				return
			}
		}
		if err := scanner.Err(); err != nil {
			yield("", cannotRead(err))
		}
	}
}

// decodeAtOnce is decode without its wait for three bytes, which a line such as "7" does not have.
func (s *Rows) decodeAtOnce(input io.Reader) (io.Reader, error) {
	text := bufio.NewReader(input)
	_, _ = text.Peek(1) // an error comes again with the next read
	head, _ := text.Peek(text.Buffered())
	switch {
	case bytes.HasPrefix(head, []byte(gzipMagic)), bytes.HasPrefix(head, []byte(zipMagic)):
		return nil, fault.New(fault.InvalidInput, "a stream is lines of text, and this is a packed file or a workbook; unpack it, or import it as a file")
	case s.options.Encoding == "" && len(head) > 0 && head[0] < 0xfe: // no mark of UTF-16
		return text, nil
	}
	return decode(text, s.options.Encoding)
}

// lineCutter ends a line at LF, CRLF or CR alone, without waiting to see what follows a CR.
type lineCutter struct {
	// failed reports whether the input has broken off, so that its last line may be half of one.
	failed func() bool
	// afterCR says that the last line ended so, and skipping that it has been given already, for its length.
	afterCR, skipping bool
}

func (c *lineCutter) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	for advance < len(data) {
		rest := data[advance:]
		end := bytes.IndexAny(rest, "\r\n")
		switch {
		case c.afterCR && end == 0 && rest[0] == '\n':
			c.afterCR = false
			advance++
		case end >= 0 && c.skipping:
			c.afterCR, c.skipping = rest[end] == '\r', false
			advance += end + 1
		case end >= 0:
			c.afterCR = rest[end] == '\r'
			return advance + end + 1, rest[:end], nil
		case c.skipping:
			return len(data), nil, nil
		case len(rest) > maxRowBytes || atEOF && !c.failed():
			c.afterCR, c.skipping = false, true
			return len(data), rest, nil
		default:
			return advance, nil, nil
		}
	}
	return advance, nil, nil
}

// textTable is what the lines of a stream have shown of their table.
type textTable struct {
	// feed is handed one line at a time, and cut takes it.
	feed    *lines
	cut     source
	layout  layout
	pointed bool
	// loader is nil until a row has been read well.
	loader *loader
}

// HeaderError says that a stream's first header lacks what the options need, so that none of its rows can be read.
type HeaderError struct{ error }

func (e HeaderError) Unwrap() error { return e.error }

// Line is Message for one of Lines, which may also be a header, a row of delimited text or an id. A row never has more than one line.
func (s *Rows) Line(ctx context.Context, into []write.Arrival, line string) ([]write.Arrival, error) {
	if err := s.Refresh(ctx); err != nil {
		return into, err
	}
	s.lines++
	if len(line) > maxRowBytes {
		return into, errLongRecord()
	}
	if err := checkText(line, s.lines, s.options.Encoding); err != nil {
		return into, err
	}
	switch text := trim(line); {
	case text == "", strings.HasPrefix(text, "```"), strings.HasPrefix(text, "==> ") && strings.HasSuffix(text, " <=="): // tail's name for the next file
		return into, nil
	case s.text == nil && isComment(text) && !s.isHeader(text):
		return into, nil
	case s.isJSON(text):
		arrivals, err := s.record(ctx, into, strings.TrimSuffix(text, ","))
		if err == nil || len(text) == 1 && !s.begun { // a bracket alone opens JSON that is spread over lines, none of which is an id
			s.keyed, s.text = true, nil
		}
		return arrivals, err
	}
	s.keyed = false
	a, isRow, err := s.textRow(line)
	if isRow && err == nil {
		into, s.begun = append(into, a), true
	}
	return into, err
}

// isJSON reports whether a line is meant as JSON. One stray line must not change how the others are read.
func (s *Rows) isJSON(text string) bool {
	switch opens := text[0] == '{' || text[0] == '['; {
	case s.keyed:
		return opens || strings.ContainsAny(text, ":{}") || !s.isHeader(text)
	case s.text != nil && s.text.loader != nil && s.text.layout.width > 1:
		return false
	default:
		return opens && (len(text) == 1 || jsonOpening.MatchString(text))
	}
}

// textRow reports false for a header, and for any other line that is no row.
func (s *Rows) textRow(line string) (a write.Arrival, isRow bool, err error) {
	if s.text == nil || s.text.loader == nil && s.text.layout.header.cells == nil {
		if isRow, err := s.openTable(line); !isRow {
			return a, false, err
		}
	}
	t := s.text
	r, err := t.next(line)
	if errors.Is(err, io.EOF) {
		return a, false, nil
	} else if err != nil {
		return a, true, err
	}
	if t.layout.header.cells != nil && slices.Equal(r.cells[:r.width()], t.layout.header.cells) {
		return a, false, nil
	}
	// A file that takes the place of another may have other columns.
	if (t.loader == nil || !hasDigit(r.cell(t.loader.columns.user))) && s.isHeader(line) {
		_, err := s.openTable(line)
		return a, false, err
	}
	l := t.loader
	if l == nil {
		t.layout.data = []row{r.clone()}
		if l, err = s.loaderFor(t.layout, t.pointed); err != nil {
			// Only the choice of a time may depend on the row.
			if !s.begun && len(t.layout.header.cells) > 1 && (fault.From(err).Field != "time-column" || s.options.TimeColumn != "") {
				err = HeaderError{err}
			}
			return a, true, err
		}
	}
	if l.totalKind(&r) >= totalIfLast {
		return a, true, fault.New(fault.InvalidInput, "the row looks like a total of others")
	}
	if a, err = s.arrival(l, &r); err == nil {
		t.loader = l
	}
	return a, true, err
}

func (t *textTable) next(line string) (row, error) {
	t.feed.ahead = []string{line}
	return t.cut()
}

// isHeader reports whether a line names several known columns, whatever separates them.
func (s *Rows) isHeader(line string) bool {
	return s.names.count(strings.FieldsFunc(line, func(r rune) bool { return r != ' ' && strings.ContainsRune(separators+`"`, r) })) > 1
}

// openTable begins a table with a line, and reports whether that is a row of it and not its header.
func (s *Rows) openTable(line string) (isRow bool, err error) {
	t := &textTable{feed: &lines{ahead: []string{line}}}
	if declared := takeSepLine(t.feed); declared != 0 {
		s.separator = declared
		return false, nil
	}
	separator := s.separator
	if separator == 0 {
		separator = findSeparator(t.feed, s.names)
	}
	t.cut, t.pointed = cutAt(t.feed, separator, s.names), separator == ','
	first, err := t.cut()
	switch {
	case errors.Is(err, io.EOF):
		return false, nil
	case err != nil:
		return false, err
	case first.spoilt():
		return false, fault.New(fault.InvalidInput, "%s", message.Of(first.flaws.cause))
	}
	s.text, t.layout.width = t, len(first.cells)
	if s.options.Header == headerYes || s.names.count(first.cells) > 0 && !slices.ContainsFunc(first.cells, allDigits) {
		t.layout.header.cells = slices.Clone(first.cells[:first.width()])
		return false, nil
	}
	return true, nil
}
