package importer

import (
	"encoding/csv"
	"errors"
	"io"
	"strconv"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// heldRows keeps rows in a temporary file until the order of their dates, and the decimal mark
// of their amounts, is known. That can take twelve days of a log, and standard input cannot be read again.
type heldRows struct {
	file   temporaryFile
	writer *csv.Writer
	record []string
	// flaws has, by line, those of the first rows that have one, which are all that
	// a summary can list. The file keeps only their text.
	flaws map[int]error
}

func newHeldRows() (*heldRows, error) {
	file, err := newTemporaryFile()
	if err != nil {
		return nil, cannotHold(err)
	}
	return &heldRows{file: file, writer: csv.NewWriter(file), flaws: map[int]error{}}, nil
}

func cannotHold(err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.Internal, "cannot set rows aside until it is known how their dates and amounts are written (%s and %s avoid that): %w",
		message.Flag("date-order"), message.Flag("decimal"), err)
}

func (h *heldRows) add(r *row) error {
	flaw, flawAt := "", 0
	if r.spoilt() {
		if flaw, flawAt = r.flaws.cause.Error(), r.flaws.at; len(h.flaws) < listedBadRows {
			h.flaws[r.line] = r.flaws.cause
		}
	}
	h.record = append(h.record[:0], strconv.Itoa(r.line), flaw, strconv.Itoa(flawAt))
	h.record = append(appendStored(h.record, r.stored), r.cells...)
	return cannotHold(h.writer.Write(h.record))
}

// appendStored adds an empty field for nil. Otherwise it adds the count of numbers, the object, and three fields for each number.
func appendStored(record []string, s *stored) []string {
	if s == nil {
		return append(record, "")
	}
	// encoding/csv would not give back the CRLF of an object that is spread over lines.
	record = append(record, strconv.Itoa(len(s.numbers)), strings.ReplaceAll(s.object, "\r", "\x00"))
	for _, number := range s.numbers {
		record = append(record, strconv.Itoa(number.column), number.text, number.unit)
	}
	return record
}

// cutStored takes off a record what appendStored added.
func cutStored(record []string) (s *stored, rest []string, err error) {
	if record[0] == "" {
		return nil, record[1:], nil
	}
	count, err := strconv.Atoi(record[0])
	s, rest = &stored{object: strings.ReplaceAll(record[1], "\x00", "\r")}, record[2:]
	for ; count > 0 && err == nil; count, rest = count-1, rest[3:] {
		number := storedNumber{text: rest[1], unit: rest[2]}
		number.column, err = strconv.Atoi(rest[0])
		s.numbers = append(s.numbers, number)
	}
	return s, rest, err
}

// rows gives back what was added.
func (h *heldRows) rows() (source, error) {
	h.writer.Flush()
	_, err := h.file.Seek(0, io.SeekStart)
	if err := errors.Join(h.writer.Error(), err); err != nil {
		return nil, cannotHold(err)
	}
	reader := newCSVReader(h.file, ',')
	return func() (row, error) {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return row{}, io.EOF
		}
		if err != nil {
			return row{}, cannotHold(err)
		}
		line, err := strconv.Atoi(record[0])
		flawAt, flawErr := strconv.Atoi(record[2])
		kept, cells, storedErr := cutStored(record[3:])
		r := row{line: line, cells: cells, stored: kept}
		if flaw := record[1]; flaw != "" {
			// Rows of a JSON array may share a line.
			cause := h.flaws[line]
			if cause == nil || cause.Error() != flaw {
				cause = errors.New(flaw)
			}
			r.flaws = &flaws{cause: cause, at: flawAt}
		}
		return r, cannotHold(errors.Join(err, flawErr, storedErr))
	}, nil
}
