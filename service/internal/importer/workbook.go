package importer

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"rollcall/internal/xlsx"
	"rollcall/service/fault"
	"rollcall/service/message"
)

// A zip file is read from its end, so a workbook is held in memory, and so are its
// texts. A sheet is unpacked as it is read. Nothing goes to a temporary file.
const (
	maxWorkbookBytes = 200 << 20
	maxUnpackedBytes = 1 << 30
)

// workbook is an open xlsx file.
type workbook struct {
	// file has only the outline: the list of sheets, the calendar and the styles.
	file     *excelize.File
	archive  *zip.Reader
	texts    sharedTexts
	from1904 bool
	// own says that Rollcall wrote the workbook and no spreadsheet has saved it since, so its texts are exact.
	own bool
	// formats remembers what each style shows a number as.
	formats map[int]numberFormat
	// closers is the parts being read.
	closers []io.Closer
	stopped func() error
}

func (f opener) openWorkbook(content io.Reader) (opened, error) {
	book, err := newWorkbook(content, f.stopped)
	if err != nil {
		return opened{}, err
	}
	table, err := f.readWorkbook(book)
	if err != nil {
		book.close()
	}
	return table, err
}

func newWorkbook(content io.Reader, stopped func() error) (*workbook, error) {
	packed, err := io.ReadAll(io.LimitReader(content, maxWorkbookBytes+1))
	if err != nil {
		return nil, cannotRead(err)
	}
	if len(packed) > maxWorkbookBytes {
		return nil, fault.New(fault.TooLarge, "the file is a workbook or zip archive of over 200 MiB; save it as CSV, which has no limit")
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	if err := checkArchive(archive); err != nil {
		return nil, err
	}
	file, err := openOutline(archive)
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	book := &workbook{file: file, archive: archive, formats: map[int]numberFormat{}, stopped: stopped}
	properties, err := file.GetWorkbookProps()
	if err == nil {
		err = book.readTexts()
	}
	if err != nil {
		book.close()
		return nil, damagedWorkbook(err)
	}
	book.from1904 = properties.Date1904 != nil && *properties.Date1904
	maker, err := file.GetAppProps()
	book.own = err == nil && maker.Application == xlsx.Application
	return book, nil
}

// inOutline says whether excelize needs a part to list the sheets, tell a style and name the workbook's maker.
func inOutline(part *zip.File) bool {
	name := partName(part.Name)
	return name == "_rels/.rels" || slices.ContainsFunc([]string{workbookPart, sheetLinksPart, "xl/styles.xml", "xl/theme/theme1.xml", "docprops/app.xml"},
		func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// openOutline keeps the other parts from excelize, which unpacks all that it is given.
func openOutline(archive *zip.Reader) (*excelize.File, error) {
	var outline bytes.Buffer
	writer := zip.NewWriter(&outline)
	for _, part := range archive.File {
		if !inOutline(part) {
			continue
		}
		if err := writer.Copy(part); err != nil {
			return nil, err
		}
	}
	if err := writer.Close(); err != nil {
		return nil, err
	}
	return excelize.OpenReader(&outline)
}

// damagedWorkbook keeps a cause that is already worded.
func damagedWorkbook(err error) error {
	if worded, ok := errors.AsType[*fault.Error](err); ok {
		return worded
	}
	return fault.New(fault.InvalidInput, "the workbook is damaged or cut short (%w); save or download it again", err)
}

// checkArchive names the zip files that are something else. It can trust the
// declared sizes, because archive/zip reads no further than they say.
func checkArchive(archive *zip.Reader) error {
	has := func(ending string) bool { return findPart(archive, ending) != nil }
	switch {
	case has(workbookPart):
	case has(".iwa"), has("index.zip"):
		return fault.New(fault.InvalidInput, "the file is an Apple Numbers document; export it with File > Export To > Excel or CSV")
	case has("xl/workbook.bin"), has("meta-inf/manifest.xml"):
		return fault.New(fault.InvalidInput, "the file is an .xlsb or OpenDocument file; save it as .xlsx or CSV")
	default:
		return fault.New(fault.InvalidInput, "the file is a zip archive, and not an .xlsx workbook; unpack it and import its files one by one")
	}
	var all, outline uint64
	for _, part := range archive.File {
		size := min(part.UncompressedSize64, maxUnpackedBytes+1)
		if all += size; inOutline(part) {
			outline += size
		}
	}
	if all > maxUnpackedBytes || outline > maxWorkbookBytes {
		return fault.New(fault.TooLarge, "the workbook unpacks to over 1 GiB, or to over 200 MiB beside its sheets; save the sheet as CSV, which has no limit")
	}
	return nil
}

func (b *workbook) close() {
	for _, closer := range b.closers {
		_ = closer.Close()
	}
	_ = b.file.Close()
}

func (f opener) readWorkbook(book *workbook) (opened, error) {
	f.summary.Sheets = book.file.GetSheetList()
	if book.own {
		f.options.Sheet, f.options.Header = cmp.Or(f.options.Sheet, "1"), cmp.Or(f.options.Header, headerYes)
	}
	name, err := f.chooseSheet(book)
	if err != nil {
		return opened{}, err
	}
	f.summary.Sheet = name
	rows, err := book.rows(name, f.summary)
	if err != nil {
		return opened{}, err
	}
	table, err := f.findTable(rows, nil)
	if err != nil {
		return opened{}, err
	}
	if first := table.layout.data[0]; table.layout.width == 1 && !book.own {
		for _, line := range []string{table.layout.name(0), first.cell(0)} {
			if f.names.count(strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(",;|\t", r) })) > 1 {
				return opened{}, fault.New(fault.InvalidInput, "the sheet has whole rows, such as %q, in its first column; split them with Data > Text to Columns", shorten(line))
			}
		}
	}
	// A sheet leaves out empty cells, and a remark beside a table shifts none of its columns.
	fit := func(r row) row {
		width := table.layout.width
		if len(r.cells) < width || table.layout.header.cells != nil {
			r.cells = append(r.cells, make([]string, max(width-len(r.cells), 0))...)[:width]
		}
		return r
	}
	all := table.rest.after(table.layout.data)
	fitted := source(func() (row, error) {
		for {
			stored, err := all()
			if err != nil {
				return row{}, err
			}
			if r := fit(*stored); r.width() > 0 || r.flaws != nil {
				return r, nil
			}
		}
	})
	if table.layout.data, err = fitted.sample(); err != nil {
		return opened{}, err
	}
	return opened{layout: table.layout, rest: fitted.stream(), from1904: book.from1904, exactIDs: book.own, close: book.close}, nil
}

// chooseSheet takes the named sheet, else the only one in sight that has rows,
// else the only one with a known header.
func (f opener) chooseSheet(book *workbook) (string, error) {
	sheets := f.summary.Sheets
	if typed := f.options.Sheet; typed != "" {
		at := slices.IndexFunc(sheets, func(name string) bool { return strings.EqualFold(trim(name), trim(typed)) })
		if position, err := strconv.Atoi(typed); at < 0 && err == nil {
			at = position - 1
		}
		if at < 0 || at >= len(sheets) {
			return "", badValue("sheet", message.New("the workbook has no sheet %q; its sheets are %s", typed, quotedList(sheets)))
		}
		return sheets[at], nil
	}
	var filled, headed []string
	for _, name := range sheets {
		if visible, _ := book.file.GetSheetVisible(name); !visible && len(sheets) > 1 {
			continue
		}
		rows, err := book.rows(name, newSummary(true))
		if err != nil {
			return "", err
		}
		sample, err := rows.sample()
		if err != nil {
			return "", err
		}
		if len(sample) > 0 {
			filled = append(filled, name)
		}
		if _, known := f.names.findHeader(sample); known > 0 {
			headed = append(headed, name)
		}
	}
	switch {
	case len(filled) == 0:
		return "", fault.Invalid("sheet", "no visible sheet of the workbook has rows; its sheets are %s", quotedList(sheets))
	case len(filled) == 1:
		return filled[0], nil
	case len(headed) == 1:
		f.summary.addNote(message.Advice("sheet", "passed over", "Of the sheets %s, only %q was read; --sheet chooses another.", quotedList(filled), headed[0]))
		return headed[0], nil
	}
	return "", advise("sheet", "missing", "the workbook has rows on the sheets %s; choose one with --sheet NAME", quotedList(filled))
}
