package importer

import (
	"bufio"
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
	// number is that of the last line given, from 1.
	number int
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
	scanner.Split(splitLine)
	return &lines{scanner: scanner, encoding: encoding}
}

// splitLine ends a line at LF, CRLF or CR alone.
func splitLine(data []byte, atEOF bool) (int, []byte, error) {
	for i, b := range data {
		switch {
		case b > '\r' || b != '\n' && b != '\r':
		case b == '\r' && i+1 == len(data) && !atEOF:
			return 0, nil, nil // an LF may follow
		case b == '\r' && i+1 < len(data) && data[i+1] == '\n':
			return i + 2, data[:i], nil
		default:
			return i + 1, data[:i], nil
		}
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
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

func (l *lines) scan() (string, error) {
	if l.scanner == nil {
		return "", io.EOF
	}
	number := l.number + len(l.ahead) + 1
	// After a failed read the scanner still gives half a line, which must not be blamed.
	if !l.scanner.Scan() || l.scanner.Err() != nil {
		switch err := l.scanner.Err(); {
		case err == nil:
			return "", io.EOF
		case errors.Is(err, bufio.ErrTooLong):
			return "", fault.New(fault.InvalidInput, "line %d is longer than 1 MB, the limit for a row", number)
		default:
			return "", cannotRead(err)
		}
	}
	line := l.scanner.Text()
	return line, checkText(line, number, l.encoding)
}

// checkText refuses a line that shows the encoding to be wrong.
func checkText(line string, number int, encoding string) error {
	switch {
	case number == 1 && strings.Contains(strings.TrimRight(line, "\x00"), "\x00"):
		return fault.Invalid("encoding", "the file is not plain text; save it as CSV or .xlsx, or pass --encoding utf-16le if it is UTF-16")
	case !utf8.ValidString(line):
		return fault.Invalid("encoding", "line %d is not UTF-8 text; name the file's encoding, such as --encoding gbk for a file from Chinese Windows", number)
	case encoding != "" && strings.Contains(line, "\uFFFD"):
		return fault.Invalid("encoding", "line %d is not %s text; name another encoding with --encoding", number, encoding)
	}
	return nil
}

// nextFilled passes over blank lines, and the rules and fences drawn around a pasted table.
func (l *lines) nextFilled() (string, error) {
	for {
		line, err := l.next()
		if err != nil || line != "" && line[0] >= '0' && line[0] <= '9' {
			return line, err
		}
		text := trim(line)
		isRule := strings.Trim(text, "-=+|:, \t") == "" && (strings.Contains(text, "---") || strings.Contains(text, "==="))
		if text != "" && !isRule && !strings.HasPrefix(text, "```") {
			return line, nil
		}
	}
}
