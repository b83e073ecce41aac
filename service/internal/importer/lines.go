package importer

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"rollcall/service/fault"
)

// maxRowBytes bounds the memory that a missing line end or closing quote can take.
const maxRowBytes = 1 << 20

// lines gives a file's text a line at a time.
type lines struct {
	// ahead is lines that were looked at and not yet given.
	ahead []string
	// scanner is nil when there is nothing beyond ahead.
	scanner  *bufio.Scanner
	encoding string
	// run is whole lines that were scanned and not yet cut; sound says that all are good text.
	run   string
	sound bool
	// number is that of the last line given, from 1.
	number int
	// footers is those that nextFilled has passed over.
	footers footers
}

// decode gives a file as UTF-8.
func decode(file io.Reader, encoding string) (io.Reader, error) {
	var decoder transform.Transformer = transform.Nop
	if encoding != "" {
		named, err := htmlindex.Get(encoding)
		if err != nil {
			return nil, fault.Invalid("encoding", "%q is not a known encoding; try gbk, gb18030, big5, shift_jis, windows-1252 or utf-16le", encoding)
		}
		decoder = named.NewDecoder()
	}
	return transform.NewReader(file, unicode.BOMOverride(decoder)), nil
}

// newLines takes text that was decoded from an encoding.
func newLines(text io.Reader, encoding string) *lines {
	scanner := bufio.NewScanner(text)
	scanner.Buffer(make([]byte, 64<<10), maxRowBytes)
	scanner.Split(splitRun)
	return &lines{scanner: scanner, encoding: encoding}
}

// splitRun takes as many whole lines as there are, so that they share one allocation.
// Whoever keeps a cell for long must clone it.
func splitRun(data []byte, atEOF bool) (int, []byte, error) {
	end := len(data)
	if !atEOF {
		// A long line comes here again after every read, and searching forwards for one byte is far faster.
		if bytes.IndexByte(data, '\n') < 0 && bytes.IndexByte(data, '\r') < 0 {
			return 0, nil, nil
		}
		end = bytes.LastIndexAny(bytes.TrimSuffix(data, []byte("\r")), "\r\n") + 1 // an LF may follow the last CR
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// cutLine ends a line at LF, CRLF or CR alone.
func cutLine(run string) (line, rest string) {
	end := lengthBefore(run, '\n', '\r')
	if strings.HasPrefix(run[end:], "\r\n") {
		return run[:end], run[end+2:]
	}
	return run[:end], run[min(end+1, len(run)):]
}

func (l *lines) next() (line string, err error) {
	if len(l.ahead) > 0 {
		line, l.ahead = l.ahead[0], l.ahead[1:]
	} else if line, err = l.scan(); err != nil {
		return "", err
	}
	l.number++
	return line, nil
}

// lookAhead reads enough lines for a sample, and keeps them for next.
func (l *lines) lookAhead() error {
	for filled, size := 0, 0; filled < sampleRows && size < maxRowBytes; {
		line, err := l.scan()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		l.ahead = append(l.ahead, line)
		size += len(line) + 1
		if trim(line) != "" {
			filled++
		}
	}
	return nil
}

// trial gives the lines that were looked at, without using them up.
func (l *lines) trial() *lines { return &lines{ahead: l.ahead, number: l.number} }

func (l *lines) scan() (line string, err error) {
	if l.scanner == nil {
		return "", io.EOF
	}
	number := l.number + len(l.ahead) + 1
	if l.run == "" {
		if err := l.scanRun(number); err != nil {
			return "", err
		}
	}
	if line, l.run = cutLine(l.run); l.sound && number > 1 {
		return line, nil
	}
	return line, checkText(line, number, l.encoding)
}

func (l *lines) scanRun(number int) error {
	// After a failed read the scanner still gives half a line, which must not be blamed.
	if l.scanner.Scan() && l.scanner.Err() == nil {
		l.run = l.scanner.Text()
		l.sound = checkText(l.run, 0, l.encoding) == nil
		return nil
	}
	switch err := l.scanner.Err(); {
	case err == nil:
		return io.EOF
	case errors.Is(err, bufio.ErrTooLong):
		return fault.New(fault.InvalidInput, "line %d is longer than 1 MiB, the limit for a row", number)
	default:
		return cannotRead(err)
	}
}

// checkText refuses a line that shows the encoding to be wrong.
func checkText(line string, number int, encoding string) error {
	switch {
	case number == 1 && strings.Contains(strings.TrimRight(line, "\x00"), "\x00"):
		return advise("encoding", "not text", "the file is not plain text; save it as CSV or .xlsx, or pass --encoding utf-16le if it is UTF-16")
	case !utf8.ValidString(line):
		return advise("encoding", "missing", "line %d is not UTF-8 text; name the file's encoding, such as --encoding gbk for a file from Chinese Windows", number)
	case encoding != "" && strings.Contains(line, "\uFFFD"):
		return advise("encoding", "wrong", "line %d is not %s text; name another encoding with --encoding", number, encoding)
	}
	return nil
}

// nextFilled passes over blank lines, the rules and fences drawn around a pasted table, and a SQL client's footer.
func (l *lines) nextFilled() (string, error) {
	for {
		line, err := l.next()
		if err != nil {
			return "", err
		}
		text := trim(line)
		if text != "" && !isRule(text) && !strings.HasPrefix(text, "```") && !l.footers.take(l.number, text) {
			return line, nil
		}
	}
}

func isRule(text string) bool {
	if text == "" {
		return false
	}
	switch text[0] {
	case '-', '=', '+', '|', ':', ',', ' ', '\t':
		return strings.Trim(text, "-=+|:, \t") == "" && (strings.Contains(text, "---") || strings.Contains(text, "==="))
	}
	return false
}

// underlined is the numbers of the lines looked at that have a rule right below them.
func (l *lines) underlined() (numbers []int) {
	for i := 1; i < len(l.ahead); i++ {
		if isRule(trim(l.ahead[i])) && !isRule(trim(l.ahead[i-1])) && len(numbers) < sampleRows {
			numbers = append(numbers, l.number+i)
		}
	}
	return numbers
}
