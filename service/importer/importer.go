// Package importer loads events with their amounts and properties, tags and dimensions from files as people
// really save them. A file gives the result that a clean one would or, where it
// is ambiguous, an error that names the cause.
//
// This package only names what is public. The work is done in service/internal/importer, where the
// fields of each type are described.
package importer

import (
	"context"
	"io"

	"rollcall/service"
	"rollcall/service/internal/importer"
)

// Options says how to read a file, as it was typed. A column is a header in any
// letter case, a position from 1, or a path into JSON such as properties.$os.
type Options = importer.Options

// Import reads a file to its end and only then writes, so a file that is refused
// leaves the store as it was. progress, which may be nil, follows the writing.
//
// The summary is never nil. Beside an error it holds what was learnt up to
// there, so that a preview can show the header and rows that need correcting.
func Import(ctx context.Context, svc *service.Service, file io.Reader, options Options, progress func(done, total int)) (*Summary, error) {
	return importer.Import(ctx, svc, file, options, progress)
}

// File is one of the files of an import.
type File = importer.File

// ImportFiles is Import for several files, which are one import: all are read before anything is written.
// Each may have its own format, header and order of columns.
func ImportFiles(ctx context.Context, svc *service.Service, files []File, options Options, progress func(done, total int)) (*Summary, error) {
	return importer.ImportFiles(ctx, svc, files, options, progress)
}

// Summary says how a file was read and what it held.
type Summary = importer.Summary

// Column is a column of the file.
type Column = importer.Column

// Row is a row of the file, and how it was read.
type Row = importer.Row

// BadRow is a row that cannot be imported.
type BadRow = importer.BadRow

// AmountTotal is the sum of an amount over the good rows of the file, whatever was stored before.
type AmountTotal = importer.AmountTotal

// UserDays counts the file's events, users and days, taken together, by what becomes of their totals.
type UserDays = importer.UserDays

// Sample is the beginning of a file, and how an import would read it.
type Sample = importer.Sample

// SampleRow is a row of a sample. Only its Line and Cells are known unless it could be read.
type SampleRow = importer.SampleRow

// Preview reads the first 20,000 rows as Import would, and writes nothing. Bad
// rows are in the sample, and are an error only if there is no good one. If those are all
// of the file, they are compared with the stored totals.
//
// The sample is never nil. Beside an error it still has the columns and first
// rows of any file that is a table, so that the options can be corrected.
func Preview(ctx context.Context, svc *service.Service, file *io.SectionReader, options Options) (*Sample, error) {
	return importer.Preview(ctx, svc, file, options)
}

// PastedIDs reads ids with lines, spaces or commas of either width between them.
// One in quotes may have these characters itself.
// Each is read as in a file: 42.0 is 42, and one that a spreadsheet has rounded is refused.
func PastedIDs(text string) ([]service.UserID, error) { return importer.PastedIDs(text) }
