package importer

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"context"
	"encoding/hex"
	"errors"
	"io"
	"math"
	"regexp"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/parquet"
	"rollcall/service/message"
)

// opener finds the table in a file of any format.
type opener struct {
	options    Options
	names      headerNames
	partitions partitions
	// absent is nil for an only file. Among several, it counts those of JSON that lack a key, which may be null in all their rows.
	absent  map[typedColumn]int
	summary *Summary
	// stopped gives an error once the import is cancelled.
	stopped func() error
}

// opened is the table of a file, ready to be loaded.
type opened struct {
	layout layout
	// rest is the rows after layout.data.
	rest stream
	// from1904 says that a bare serial number counts days as early Excel for the Mac did.
	from1904 bool
	// exactIDs says that no person or spreadsheet has touched the ids, so none is to be mended.
	exactIDs bool
	// pointed says that those who write the format use a decimal point, as they do with JSON and with commas between cells.
	pointed bool
	// isLog says that the rows are messages of an SDK. Only those of the layout have their cells filled.
	isLog bool
	// use, which may be nil, is told the loader once that has chosen its columns, and before rest is read.
	use func(*loader) error
	// close is nil unless there is something to release.
	close func()
}

// headBytes is how much of a file's start tells its format.
const headBytes = 4096

const (
	gzipMagic = "\x1f\x8b"
	zipMagic  = "PK\x03\x04"
)

// foreign is the files that people try and that cannot be read, by their first bytes in hex.
var foreign = []struct {
	opening *regexp.Regexp
	advice  message.Message
}{
	{regexp.MustCompile(`^d0cf11e0a1b11ae1`), message.New("the file is an old Excel workbook (.xls), or one with a password; save it as .xlsx without a password, or as CSV")},
	{regexp.MustCompile(`^.{514}7573746172(00|2020)`), message.New("the file is a tar archive; unpack it and import its files one by one")},
	{regexp.MustCompile(`^(377abcaf271c|526172211a07)`), message.New("the file is a 7z or RAR archive; unpack it and import its files one by one")},
	{regexp.MustCompile(`^(425a683.314159|fd377a585a00|28b52ffd)`), message.New("the file is compressed with bzip2, xz or zstd; unpack it, or compress it with gzip")},
	{regexp.MustCompile(`^255044462d`), message.New("the file is a PDF; export the table as CSV or .xlsx")},
	{regexp.MustCompile(`^50415245(15|.{6}00)`), message.New("the Parquet file is encrypted; export it without encryption")},
	{regexp.MustCompile(`^(4f52430[0-8]|4f52431[0-9a-f]|4f626a01)`), message.New("the file is ORC or Avro; export the table as Parquet, CSV or JSON Lines")},
}

// Many web systems export a page or XML under the name .xls.
var markupOpening = regexp.MustCompile(`(?i)^\s*<(\?xml|!doctype|html|table|meta|head)\b`)

// open tells the format from the content, since a pipe has no name and names often lie.
func (f opener) open(ctx context.Context, file io.Reader) (opened, error) {
	whole, copyLimit := inPlace(file), int64(math.MaxInt64)
	content, head, err := peek(stoppable{file, f.stopped})
	if err == nil && strings.HasPrefix(head, gzipMagic) {
		var unpacked *gzip.Reader
		if unpacked, err = gzip.NewReader(content); err != nil {
			return opened{}, cannotRead(gzipFault(err))
		}
		content, head, err = peek(stoppable{gunzipped{unpacked}, f.stopped})
		whole, copyLimit = nil, maxUnpackedBytes+1
	}
	if err != nil {
		return opened{}, err
	}
	if strings.HasPrefix(head, zipMagic) {
		return f.openWorkbook(content)
	}
	if err := refuseForeign(head); err != nil {
		return opened{}, err
	}
	if f.options.Sheet != "" {
		return opened{}, advise("sheet", "no workbook", "the file is not an .xlsx workbook, so it has no sheets; leave out --sheet")
	}
	if strings.HasPrefix(head, parquet.Opening) {
		if whole != nil {
			return f.openParquet(ctx, whole)
		}
		return f.openParquetStream(ctx, content, copyLimit)
	}
	text, err := decode(content, f.options.Encoding)
	if err != nil {
		return opened{}, err
	}
	switch text, head, err = peek(text); {
	case err != nil:
		return opened{}, err
	case markupOpening.MatchString(head):
		return opened{}, fault.New(fault.InvalidInput, "the file is HTML or XML, whatever its name says; open it in a spreadsheet and save it as .xlsx or CSV")
	case isJSON(head):
		return f.openJSON(text, head)
	}
	return f.openText(text)
}

func refuseForeign(head string) error {
	if strings.HasPrefix(head, gzipMagic) {
		return fault.New(fault.InvalidInput, "the file was compressed with gzip twice; unpack it once")
	}
	spelt := hex.EncodeToString([]byte(head))
	for _, kind := range foreign {
		if kind.opening.MatchString(spelt) {
			return fault.New(fault.InvalidInput, "%s", kind.advice)
		}
	}
	return nil
}

// findTable looks for the header among the first rows. underlined is the lines that have a rule below them.
func (f opener) findTable(rows source, underlined []int) (opened, error) {
	sample, err := rows.sample()
	if err != nil {
		return opened{}, err
	}
	if len(sample) == 0 {
		return opened{}, errEmpty()
	}
	table := f.findLayout(sample, underlined)
	if len(table.data) == 0 {
		return opened{}, noRows{fault.New(fault.InvalidInput, "the file has a header, on line %d, but no rows", table.header.line)}
	}
	return opened{layout: table, rest: rows.stream()}, nil
}

func errEmpty() error { return noRows{fault.New(fault.InvalidInput, "the file is empty")} }

// peek gives the start of a stream, and a reader that still begins with it.
func peek(stream io.Reader) (io.Reader, string, error) {
	buffered := bufio.NewReaderSize(stream, 256<<10)
	head, err := buffered.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, "", cannotRead(err)
	}
	return buffered, string(head), nil
}

// cannotRead keeps a cause that is already worded.
func cannotRead(err error) error {
	if worded, ok := errors.AsType[*fault.Error](err); ok {
		return worded
	}
	return fault.New(fault.Internal, "cannot read the file: %w", err)
}

// stoppable ends a read that has been cancelled. A small packed file can hold
// gigabytes of empty rows, which never reach the loop that loads rows.
type stoppable struct {
	io.Reader
	stopped func() error
}

func (s stoppable) Read(p []byte) (int, error) {
	if err := s.stopped(); err != nil {
		return 0, cannotRead(err)
	}
	return s.Reader.Read(p)
}

// gunzipped blames the file, and not the machine, for a stream that is cut or damaged.
type gunzipped struct{ *gzip.Reader }

func (g gunzipped) Read(p []byte) (int, error) {
	n, err := g.Reader.Read(p)
	return n, gzipFault(err)
}

func gzipFault(err error) error {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fault.New(fault.InvalidInput, "the gzip file is cut short, so nothing was imported; copy or download it again")
	case corrupt, errors.Is(err, gzip.ErrChecksum), errors.Is(err, gzip.ErrHeader):
		return fault.New(fault.InvalidInput, "the gzip file is damaged, so nothing was imported; copy or download it again")
	}
	return err
}
