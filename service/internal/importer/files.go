package importer

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/message"
)

// File is one of the files of an import.
type File struct {
	// Name stands before all that is said of the file. It may be empty for an import's only one.
	Name string
	// Folder is where the file lies. Each name=value in it is a Hive partition, and acts as a column.
	Folder string
	// Open is called when the file's turn comes, and release before the next is opened.
	// Parquet is read in place if the reader has ReadAt and Seek, and otherwise from a temporary copy.
	Open func() (content io.Reader, release func(), err error)
}

// only makes a stream the one file of an import.
func only(stream io.Reader) []File {
	return []File{{Open: func() (io.Reader, func(), error) { return stream, func() {}, nil }}}
}

// fileSet reads the files of an import into one batch. Each has a loader and a summary of its own.
type fileSet struct {
	options Options
	// now is in the store's zone.
	now     time.Time
	batch   *sharedBatch
	logs    *logs
	summary *Summary
	// latest and the rest are what one file's loader hands on to the next.
	latest                 *latest
	dimensions, properties []lookalikes
	currencies             []fileCurrency
	notes                  []fileNote
	absent                 map[typedColumn]int
	// firstBad is the loader of the first file that had a bad row.
	firstBad *loader
}

// read takes whole files into a batch. now is in the store's zone.
func read(ctx context.Context, files []File, options Options, now time.Time, into batch, logs *logs, summary *Summary) error {
	set := &fileSet{options: options, now: now, batch: &sharedBatch{batch: into}, logs: logs, summary: summary}
	defer set.addNotes()
	if len(files) > 1 {
		set.absent = map[typedColumn]int{}
	}
	var empty []string
	for _, file := range files {
		l, err := newLoader(options, now, set.batch, newSummary(options.DryRun))
		if err != nil {
			return err
		}
		err = set.readFile(ctx, file, l)
		if _, lacksRows := errors.AsType[noRows](err); lacksRows && len(files) > 1 {
			empty = append(empty, file.Name)
			continue
		}
		set.merge(file.Name, l)
		if err != nil {
			return inFile(file.Name, err)
		}
		if err := set.checkCurrencies(file.Name, l.amounts); err != nil {
			return err
		}
	}
	if len(empty) == len(files) {
		return fault.New(fault.InvalidInput, "none of the files has rows to import")
	}
	for _, typed := range options.namedColumns() {
		if set.absent[typedColumn{option: typed.option, column: typed.column}] == len(files)-len(empty) {
			return badValue(typed.option, message.New("no object in any file has the key %q", typed.column))
		}
	}
	if len(empty) > 0 {
		summary.note("Files without rows were passed over: %s.", listOf(empty))
	}
	if err := logs.finish(ctx, summary); err != nil {
		return err
	}
	return set.verdict()
}

// noRows is the refusal of a file that is empty or has only a header. Among several, such a file is passed over.
type noRows struct{ error }

func (e noRows) Unwrap() error { return e.error }

// inFile puts a file's name before an error.
func inFile(name string, err error) error {
	cause, worded := errors.AsType[*fault.Error](err)
	if !worded {
		return err
	}
	if name == "" {
		return cause
	}
	named := fault.New(cause.Code, "%s: %w", name, cause)
	named.Field = cause.Field
	return named
}

// verdict judges all the files together, once they are read.
func (f *fileSet) verdict() error {
	switch s, l := f.summary, f.firstBad; {
	case s.Rows == 0 && s.Skipped == 0:
		return fault.New(fault.InvalidInput, "the file has no rows to import")
	case s.Rows == 0 && l.rivals.standIn != none:
		return fault.New(fault.InvalidInput, "no row can be imported: %w; %s", s.firstBadRow(), l.standInAdvice())
	case s.Rows == 0:
		return fault.New(fault.InvalidInput, "no row can be imported: %w", s.firstBadRow())
	case s.Skipped > 0 && !f.options.SkipBadRows && s.Files > 1:
		return fault.New(fault.InvalidInput, "the files would be refused for %s; %s", message.Count(s.Skipped, "bad row"), l.remedy(message.New("mend the files")))
	case s.Skipped > 0 && !f.options.SkipBadRows:
		return fault.New(fault.InvalidInput, "the file would be refused for %s; %s", message.Count(s.Skipped, "bad row"), l.remedy(message.New("mend the file")))
	}
	return nil
}

// handOn gives a loader what the files before it have shown.
func (f *fileSet) handOn(l *loader) {
	if l.latest != nil {
		if f.latest == nil {
			f.latest = l.latest
		}
		l.latest = f.latest
	}
	if f.dimensions == nil {
		f.dimensions, f.properties = l.dimensions.spellings, l.properties.spellings
	}
	for _, columns := range [][]lookalikes{f.dimensions, f.properties} {
		for i := range columns {
			if columns[i].found() {
				columns[i] = lookalikes{} // an earlier file has the note
			}
		}
	}
	l.dimensions.spellings, l.properties.spellings = f.dimensions, f.properties
}

// fileCurrency is what the files have told of an amount's currency, and the last of them that told more.
type fileCurrency struct {
	currency
	file string
}

func (f *fileSet) checkCurrencies(name string, amounts []amountColumn) error {
	for i, c := range amounts {
		if i == len(f.currencies) {
			f.currencies = append(f.currencies, fileCurrency{})
		}
		before := f.currencies[i]
		joined, same := before.with(c.currency)
		if !same {
			return fault.Invalid("amount", "the amount %q mixes currencies, which cannot be added up: %s has %s, but %s has %s; convert them to one, or import each as an amount of its own",
				c.name, before.file, before.name(), name, c.currency.name())
		}
		if joined != before.currency {
			f.currencies[i] = fileCurrency{joined, name}
		}
	}
	return nil
}

// sharedBatch lets each file say what it keeps, and holds them all to the first.
type sharedBatch struct {
	batch
	keeping *service.Keeping
}

func (b *sharedBatch) Keep(keeping service.Keeping) error {
	if b.keeping == nil {
		b.keeping = &keeping
		return b.batch.Keep(keeping)
	}
	first, these := slices.Concat(b.keeping.Amounts, b.keeping.Properties), slices.Concat(keeping.Amounts, keeping.Properties)
	if len(first) == len(these) && !slices.Equal(first, these) { // a column that is missing has an error of its own
		return fault.New(fault.InvalidInput, "the amounts and properties are %s here, but %s in the files before; name each column by its header, or write COL=NAME",
			quotedList(these), quotedList(first))
	}
	return nil
}
