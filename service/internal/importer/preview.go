package importer

import (
	"context"
	"errors"
	"io"
	"slices"

	"rollcall/service"
	"rollcall/service/fault"
)

// A preview reads this many rows, or fewer if their cells take this many bytes, so that it is quick for any file.
const (
	checkedRows  = 20_000
	checkedBytes = 32 << 20
)

// guessedSheets is how many sheets are tried for rows to show.
const guessedSheets = 3

// likelyEncodings is tried on text that cannot be read. The last one accepts any bytes.
var likelyEncodings = []string{"utf-8", "gbk", "windows-1252", "macintosh"}

// Sample is the beginning of a file, and how an import would read it.
type Sample struct {
	// Summary covers the rows that were checked.
	*Summary
	// First is the first rows of the table, good or not.
	First []SampleRow
	// More says that the file goes on after the rows that were checked.
	More bool
	// GuessedEncoding and GuessedSheet say how First was found, if the options gave no rows.
	GuessedEncoding, GuessedSheet string
	// Undated says that the rows have user ids but neither dates nor events, so they are most likely a tag or dimensions.
	// LikelyDimensions is then the positions of the columns that would suit dimensions.
	Undated          bool
	LikelyDimensions []int
	// LikelyAmounts and LikelyProperties are the positions of the columns that would suit these, by their headers and cells.
	LikelyAmounts, LikelyProperties []int
	// Keyed says that the file is JSON, which may have keys that its first objects lack.
	Keyed bool
	// Problems is the error taken apart, with an entry for each thing that must be settled.
	Problems []*fault.Error
}

// SampleRow is a row of a sample. Only its Line and Cells are known unless it could be read.
type SampleRow struct {
	Row
	// Bad is nil unless the row is a bad one.
	Bad *BadRow
}

// Preview reads the first 20,000 rows as Import would, and writes nothing. Bad
// rows are in the sample, and are an error only if there is no good one. If those are all
// of the file, they are compared with the stored totals.
//
// The sample is never nil. Beside an error it still has the columns and first
// rows of any file that is a table, so that the options can be corrected.
func Preview(ctx context.Context, svc *service.Service, file *io.SectionReader, options Options) (*Sample, error) {
	options.DryRun, options.SkipBadRows = true, true
	trial := !options.keepsTotals()
	sample, err := takeSample(ctx, svc, file, options, trial, checkedRows)
	if trial && sample.alreadyKept && !sample.More {
		sample, err = takeSample(ctx, svc, file, options, false, checkedRows)
	}
	if open, ok := errors.AsType[openChoices](err); ok {
		sample.Problems = open
	} else if err != nil {
		sample.Problems = []*fault.Error{fault.From(err)}
	}
	if err == nil || len(sample.First) > 0 || !fault.From(err).Code.BadInput() {
		return sample, err
	}
	for _, plain := range guesses(options, fault.From(err).Field, sample.Sheets) {
		shown, _ := takeSample(ctx, svc, file, plain, true, 0) // only its rows are wanted
		if len(shown.First) == 0 {
			continue
		}
		for _, column := range shown.Columns {
			sample.Columns = append(sample.Columns, Column{Position: column.Position, Header: column.Header})
		}
		sample.First, sample.Undated, sample.LikelyDimensions = shown.First, shown.Undated, shown.LikelyDimensions
		sample.LikelyAmounts, sample.LikelyProperties, sample.Keyed = shown.LikelyAmounts, shown.LikelyProperties, shown.Keyed
		sample.GuessedEncoding, sample.GuessedSheet = plain.Encoding, shown.Sheet
		break
	}
	return sample, err
}

// guesses is the ways to get at the rows of a file when an option is at fault.
func guesses(options Options, faulty string, sheets []string) (list []Options) {
	plain := Options{DryRun: true, Encoding: options.Encoding, Delimiter: options.Delimiter, Sheet: options.Sheet, Header: options.Header}
	switch faulty {
	case "encoding":
		for _, plain.Encoding = range likelyEncodings {
			list = append(list, plain)
		}
		return list
	case "sheet":
		for _, plain.Sheet = range sheets[:min(len(sheets), guessedSheets)] {
			list = append(list, plain)
		}
		plain.Sheet = ""
	case "delimiter":
		plain.Delimiter = ""
	case "header":
		plain.Header = ""
	}
	return append(list, plain)
}

func takeSample(ctx context.Context, svc *service.Service, file *io.SectionReader, options Options, trial bool, rows int) (*Sample, error) {
	sample := &Sample{Summary: newSummary(true)}
	var found layout
	sample.watch = func(table layout, all stream) stream {
		found, sample.Keyed = table, table.nested != nil
		for _, r := range table.data[:min(len(table.data), previewRows)] {
			sample.First = append(sample.First, SampleRow{Row: Row{Line: r.line, Cells: r.cells}})
		}
		sample.LikelyDimensions, sample.Undated = table.undated()
		size := 0
		return func() (*row, error) {
			r, err := all()
			if err != nil {
				return nil, err
			}
			if rows--; rows < 0 || size > checkedBytes {
				sample.More, sample.cutShort = true, true
				return nil, io.EOF
			}
			for _, cell := range r.cells {
				size += len(cell) + 1
			}
			return r, nil
		}
	}
	err := run(ctx, svc, only(io.NewSectionReader(file, 0, file.Size())), options, trial, nil, sample.Summary)
	sample.LikelyAmounts, sample.LikelyProperties = found.likely(sample.Columns)
	for i := range sample.First {
		shown := &sample.First[i]
		if at := slices.IndexFunc(sample.Preview, func(r Row) bool { return r.Line == shown.Line }); at >= 0 {
			shown.Row = sample.Preview[at]
		}
		if at := slices.IndexFunc(sample.BadRows, func(b BadRow) bool { return b.Line == shown.Line }); at >= 0 {
			shown.Bad = &sample.BadRows[at]
		}
	}
	return sample, err
}
