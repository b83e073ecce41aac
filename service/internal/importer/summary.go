package importer

import (
	"fmt"
	"slices"

	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/table"
)

const (
	previewRows   = 10
	listedBadRows = 100
	listedNames   = 12
)

// Summary says how a file was read and what it held.
type Summary struct {
	// Files counts those with rows, in an import of files that have names.
	Files int `json:"files,omitempty"`
	// Rows counts the good rows, and Skipped the bad ones.
	Rows    int64 `json:"rows"`
	Skipped int64 `json:"skipped"`
	Users   int64 `json:"users"`
	// From and To are the first and last day of the events, or nil without events.
	From       *period.Day `json:"from"`
	To         *period.Day `json:"to"`
	Events     []string    `json:"events"`
	Tags       []string    `json:"tags"`
	Dimensions []string    `json:"dimensions"`
	// Times says that the options had each row counted. Amounts and Properties are those that they named.
	Times      bool          `json:"times,omitempty"`
	Amounts    []AmountTotal `json:"amounts,omitempty"`
	Properties []string      `json:"properties,omitempty"`
	// Totals is nil unless rows were kept one by one, and compared with the store.
	Totals *UserDays `json:"totals,omitempty"`
	// Sheets is those of a workbook, and Sheet the one that was read.
	Sheets []string `json:"sheets,omitempty"`
	Sheet  string   `json:"sheet,omitempty"`
	// Columns is every column of the file, or of the first of several, and what it was used for.
	Columns []Column `json:"columns"`
	// Preview is the first 10 good rows.
	Preview []Row `json:"preview"`
	// BadRows is the first 100 bad ones.
	BadRows []BadRow `json:"bad_rows"`
	DryRun  bool     `json:"dry_run"`
	Notes   []string `json:"notes" said:""`
	// Writing says that the file was accepted, so an error beside it may have left a part written.
	Writing bool `json:"-"`

	said message.Said
	// watch, which may be nil, lets a preview see the table and end its rows early. cutShort says that it did.
	watch    func(layout, stream) stream
	cutShort bool
	// alreadyKept says that some event of the file keeps times or properties in the store.
	alreadyKept bool
	// eventless counts the rows of logs that are no event.
	eventless int64
	// onlyLogs says that all rows are from logs, and so keep whatever their events do.
	onlyLogs bool
}

// NoteMessages is Notes as values, for a page or a command to word.
func (s *Summary) NoteMessages() []message.Message { return s.said.RecallAll(s.Notes) }

// MessageOf is one of Notes, or the Cause of one of BadRows, as a value.
func (s *Summary) MessageOf(text string) message.Message { return s.said.Recall(text) }

// BadRowMessages is the Error of each of BadRows as a value.
func (s *Summary) BadRowMessages() []message.Message {
	messages := make([]message.Message, len(s.BadRows))
	for i, bad := range s.BadRows {
		messages[i] = (&rowError{bad, s.MessageOf(bad.Cause)}).Words()
	}
	return messages
}

// AmountTotal is the sum of an amount over the good rows of the file, whatever was stored before.
type AmountTotal struct {
	Name  string        `json:"name"`
	Total amount.Amount `json:"total"`
}

// Column is a column of the file.
type Column struct {
	// Position counts from 1.
	Position int `json:"position"`
	// Header is empty in a file without one.
	Header string `json:"header"`
	// Uses holds any of user, time, event, dimension, amount and property.
	Uses []string `json:"uses"`
}

var useWords = message.Said{
	message.Sense("use of a column", "user"), message.Sense("use of a column", "time"),
	message.Sense("use of a column", "event"), message.Sense("use of a column", "dimension"),
	message.Sense("use of a column", "amount"), message.Sense("use of a column", "property"),
}

// IsKey reports whether the column says who did what, or when. Any other is free to be a dimension, an amount or a property.
func (c Column) IsKey() bool {
	return slices.ContainsFunc(c.Uses, func(use string) bool { return use == "user" || use == "time" || use == "event" })
}

// UseMessages is Uses as values, for a page or a command to word.
func (c Column) UseMessages() []message.Message { return useWords.RecallAll(c.Uses) }

// Row is a row of the file, and how it was read.
type Row struct {
	// File is empty unless the import's files have names.
	File  string   `json:"file,omitempty"`
	Line  int      `json:"line"`
	Cells []string `json:"cells"`
	User  string   `json:"user"`
	// Time is in the store's zone: 2026-04-03, or 2026-04-03 09:50:00.
	Time  string `json:"time,omitempty"`
	Event string `json:"event,omitempty"`
	// Amounts is in the order of the summary's, with nil for a cell that has none.
	Amounts []*amount.Amount `json:"amounts,omitempty"`
}

// BadRow is a row that cannot be imported.
type BadRow struct {
	// File is empty unless the import's files have names.
	File string `json:"file,omitempty"`
	Line int    `json:"line"`
	// Column counts from 1. It is 0 when the fault lies in no one cell.
	Column int    `json:"column"`
	Header string `json:"header"`
	Cause  string `json:"cause" said:""`
}

// Error gives the line, the column and the cause.
func (b *BadRow) Error() string { return (&rowError{*b, message.Text(b.Cause)}).Error() }

// rowError is a bad row with its cause as a value. A BadRow itself holds only text, so that callers can compare it.
type rowError struct {
	row   BadRow
	cause message.Message
}

func (s *Summary) firstBadRow() error {
	return &rowError{s.BadRows[0], s.MessageOf(s.BadRows[0].Cause)}
}

func (e *rowError) Words() message.Message {
	if e.row.File != "" {
		return message.New("%s: %s", e.row.File, e.withinFile())
	}
	return e.withinFile()
}

func (e *rowError) withinFile() message.Message {
	if e.row.Column == 0 {
		return message.New("line %d: %s", e.row.Line, e.cause)
	}
	return message.New("line %d, %s: %s", e.row.Line, Column{Position: e.row.Column, Header: e.row.Header}.label(), e.cause)
}

func (e *rowError) Error() string { return e.Words().String() }

func (e *rowError) Unwrap() error { return &e.row }

func (c Column) label() message.Message {
	if c.Header == "" {
		return message.New("column %d", c.Position)
	}
	return message.New("column %d (%s)", c.Position, shorten(c.Header))
}

// newSummary has empty lists, which JSON shows as [] and not as null.
func newSummary(dryRun bool) *Summary {
	return &Summary{
		Events: []string{}, Tags: []string{}, Dimensions: []string{}, Notes: []string{},
		Columns: []Column{}, Preview: []Row{}, BadRows: []BadRow{}, DryRun: dryRun,
	}
}

func (s *Summary) note(format string, args ...any) {
	s.addNote(message.New(format, args...))
}

func (s *Summary) addNote(note message.Message) {
	s.Notes = append(s.Notes, s.said.Add(note))
}

func (s *Summary) describe(batch service.BatchSummary) {
	s.Users = batch.Users
	s.Events = append(s.Events, batch.Events...)
	s.Tags = append(s.Tags, batch.Tags...)
	s.Dimensions = append(s.Dimensions, batch.Dimensions...)
	if batch.Days != nil {
		s.From, s.To = &batch.Days.From, &batch.Days.To
	}
	var events lookalikes
	for _, name := range s.Events {
		events.add(name)
	}
	if events.found() {
		s.note("%q and %q are different events, because names must match exactly.", events.first, events.second)
	}
	for _, note := range batch.NoteMessages() {
		s.addNote(note)
	}
}

// Table is the summary as a list of items.
func (s *Summary) Table() table.Table {
	t := table.Headed("item", "value")
	add := func(item message.Message, value table.Cell) { t.Add(table.Words(item), value) }
	addList := func(item message.Message, values []message.Message) {
		if len(values) > 0 {
			add(item, table.Words(listOf(values)))
		}
	}
	if s.Files > 0 {
		add(message.Sense("import summary", "files"), table.Count(int64(s.Files)))
	}
	add(message.Sense("import summary", "rows"), table.Count(s.Rows))
	if s.Skipped > 0 {
		add(message.Sense("import summary", "bad rows"), table.Count(s.Skipped))
	}
	add(message.Sense("import summary", "users"), table.Count(s.Users))
	if len(s.Sheets) > 1 {
		add(message.Sense("import summary", "sheet"), table.Text(s.Sheet))
	}
	if s.From != nil {
		add(message.Sense("import summary", "from"), table.Words(s.From.Words()))
		add(message.Sense("import summary", "to"), table.Words(s.To.Words()))
	}
	addList(message.Sense("import summary", "events"), message.Texts(s.Events))
	addList(message.Sense("import summary", "tags"), message.Texts(s.Tags))
	addList(message.Sense("import summary", "dimensions"), message.Texts(s.Dimensions))
	if s.Times {
		add(message.Sense("import summary", "times"), table.Count(s.Rows-s.eventless))
	}
	for _, sum := range s.Amounts {
		add(message.Sense("import summary", "sum of %s", sum.Name), table.Decimal(sum.Total.String()))
	}
	addList(message.Sense("import summary", "properties"), message.Texts(s.Properties))
	for _, column := range s.Columns {
		addList(column.label(), column.UseMessages())
	}
	return t
}

// listOf joins the first few names.
func listOf[Name string | message.Message](names []Name) message.Message {
	if len(names) <= listedNames {
		return message.List(names)
	}
	return message.Sense("first names of a list", "%s and %d more", message.List(names[:listedNames]), len(names)-listedNames)
}

func quotedList(names []string) message.Message {
	quoted := make([]message.Message, len(names))
	for i, name := range names {
		quoted[i] = message.New("%q", shorten(name))
	}
	return listOf(quoted)
}

// shortList is listOf for cells of any length.
func shortList(cells []string) message.Message {
	list := listOf(cells)
	if short := shorten(list.String()); short != list.String() {
		return message.Text(short)
	}
	return list
}

// shorten keeps a cell of any length fit for a message.
func shorten(text string) string {
	if short := fmt.Sprintf("%.60s", text); len(short) < len(text) {
		return short + "…"
	}
	return text
}
