package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"rollcall/service/fault"
	"rollcall/service/message"
)

var (
	// jsonPreamble is the comments, or the fence of a pasted block, above the first value.
	jsonPreamble = regexp.MustCompile("^(\\s*(#|//|```)[^\r\n]*)*")
	// notQuiteJSON finds, outside strings, Python's NaN and Infinity and a comma left before a bracket.
	notQuiteJSON = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity|,\s*[}\]]`)
	// jsonOpening keeps JSON from being taken for ids. {a GUID} and [a title] do not match.
	jsonOpening = regexp.MustCompile(`^\s*(\{\s*["}]|\{'|\[\s*["{\[]|\[\s*\]\s*$|\[\s*\d+\s*(,|\]\s*$))`)
	// documentOpening is an array, or an object that is spread over lines.
	documentOpening = regexp.MustCompile(`^\s*(\[|\{[^}\r\n]*[\r\n]\s*")`)
)

// record is a JSON value and the line on which it begins.
type record struct {
	line  int
	value gjson.Result
	// flaw says why the line holds no value.
	flaw error
}

// records gives those of a file and then io.EOF.
type records func() (record, error)

func isJSON(head string) bool {
	return jsonOpening.MatchString(jsonPreamble.ReplaceAllString(head, ""))
}

func (f opener) openJSON(text io.Reader, head string) (opened, error) {
	// Keys name the columns, whatever is said about a first row.
	f.options.Header = ""
	f.names = newHeaderNames(f.options)
	if head = jsonPreamble.ReplaceAllString(head, ""); documentOpening.MatchString(head) {
		return f.tabulate(documentRecords(text, f.options.Encoding, strings.TrimSpace(head)[0] == '['))
	}
	return f.tabulate(lineRecords(newLines(text, f.options.Encoding)))
}

// lineRecords reads JSON Lines, where a broken line spoils no other.
func lineRecords(text *lines) records {
	return func() (record, error) {
		line, err := text.nextFilled()
		for err == nil && isComment(trim(line)) {
			line, err = text.nextFilled()
		}
		if err != nil {
			return record{}, err
		}
		// Lines copied out of an array keep their commas.
		line = strings.TrimSuffix(trim(line), ",")
		value := parseJSON(line)
		if !value.IsObject() {
			return record{line: text.number, flaw: message.Errorf("the line is not one whole JSON object: %s", shorten(line))}, nil
		}
		return record{line: text.number, value: value}, nil
	}
}

func isComment(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//")
}

// parseJSON gives the zero value for text that is not JSON, nor nearly so.
func parseJSON(text string) gjson.Result {
	if !gjson.Valid(text) {
		if text = notQuiteJSON.ReplaceAllStringFunc(text, mendJSON); !gjson.Valid(text) {
			return gjson.Result{}
		}
	}
	return gjson.Parse(text)
}

func mendJSON(found string) string {
	switch found[0] {
	case '"':
		return found
	case ',':
		return found[1:]
	}
	return "null"
}

// documentRecords streams the items of an array, or objects that follow each other.
func documentRecords(text io.Reader, encoding string, array bool) records {
	meter := &meteredReader{text: text}
	decoder := json.NewDecoder(meter)
	var raw json.RawMessage
	var unread bytes.Buffer
	lineReached := func() int {
		unread.Reset()
		_, _ = unread.ReadFrom(decoder.Buffered())
		return 1 + meter.lineEnds - bytes.Count(unread.Bytes(), newline)
	}
	begun, ended := false, false
	step := func() error {
		if array && !begun {
			begun = true
			if _, err := decoder.Token(); err != nil {
				return err
			}
		}
		if !array || decoder.More() {
			err := decoder.Decode(&raw)
			ended = !array && errors.Is(err, io.EOF)
			return err
		}
		if _, err := decoder.Token(); err != nil {
			return err
		}
		_, err := decoder.Token()
		if ended = errors.Is(err, io.EOF); err == nil {
			return fault.New(fault.InvalidInput, `more follows the JSON array on line %d; write one array, or one object a line like {"user_id":42,"date":"2026-04-03"}`, lineReached())
		}
		return err
	}
	return func() (record, error) {
		if ended {
			return record{}, io.EOF
		}
		meter.size = 0
		err := step()
		_, malformed := errors.AsType[*json.SyntaxError](err)
		switch {
		case ended:
			return record{}, io.EOF
		case malformed:
			return record{}, fault.New(fault.InvalidInput, "the JSON is broken at or after line %d: %w", lineReached(), err)
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return record{}, fault.New(fault.InvalidInput, "the JSON is cut short after line %d; export or copy the file again", lineReached())
		case err != nil:
			return record{}, cannotRead(err)
		}
		line, value := lineReached()-bytes.Count(raw, newline), string(raw)
		return record{line: line, value: gjson.Parse(value)}, checkText(value, line, encoding)
	}
}

var newline = []byte{'\n'}

// meteredReader counts lines, and bounds what the decoder holds for one record.
type meteredReader struct {
	text           io.Reader
	lineEnds, size int
}

func (m *meteredReader) Read(p []byte) (int, error) {
	if m.size > maxRowBytes {
		return 0, fault.New(fault.InvalidInput, "a JSON value is longer than 1 MiB, the limit for a row; if it wraps the rows, take them out, as jq -c '.data[]' does")
	}
	// Small reads keep short the unread text in which lines are counted back.
	n, err := m.text.Read(p[:min(len(p), 4096)])
	m.size += n
	m.lineEnds += bytes.Count(p[:n], newline)
	return n, err
}
